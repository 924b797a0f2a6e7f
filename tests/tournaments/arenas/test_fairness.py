"""Anyone may direct an arena, so directing one must give no hold over other people's bots."""

from itertools import combinations

import pytest

from bots.driving.services import admission
from games.play.models.match import Match
from games.play.services.matches import abandon
from tests.support import api
from tests.support.arenas import arena, id_of, matches_of, rows
from tests.support.main_job import check_standings_against_records
from tournaments.arenas.services import seating as arena_service
from tournaments.events.services import lifecycle


@pytest.fixture(autouse=True)
def no_luck(settings):
    settings.MEASURE_LUCK = False


def one_match_in_play(owner, mock_bots, **terms):
    owner.post("bots/", {"name": "ada", "url": mock_bots.url("sound")})
    owner.patch("bots/ada/", {"max_matches": 1})
    path = arena(owner, "ada", **terms)
    admission.admit()
    assert statuses(owner, path) == ["playing", "waiting"]
    return path


def statuses(caller, path):
    return sorted(match["status"] for match in matches_of(caller, path))


def test_cancelling_stops_every_match(alice, mock_bots, work):
    path = one_match_in_play(alice, mock_bots)
    alice.post(f"{path}cancel/")
    assert statuses(alice, path) == ["abandoned", "abandoned"]


def test_leaving_a_match_scores_the_worst(alice, mock_bots, work):
    path = one_match_in_play(alice, mock_bots)
    for match in matches_of(alice, path):
        alice.post(f"matches/{match['id']}/leave/", {"player": "ada"})
    work()
    assert (alice.get(path)["status"], rows(alice, path)["ada"]["total"]) == ("finished", -32)


@pytest.mark.parametrize(
    ("route", "terms"), [("tournaments/", {"kind": "arena"}), ("schedules/", {"cron": "0 0 * * *"})]
)
def test_the_clock_is_not_cut_once_another_owners_bot_has_entered(alice, bob, route, terms):
    path = f"{route}{alice.post(route, {'name': 'Open', **terms})['id']}/"
    alice.post(f"{path}entries/", {"player": alice.post("bots/", {"name": "ada"})["handle"]})
    alice.post(f"{path}entries/", {"player": "house-random"})
    assert alice.patch(path, {"seconds_per_move": 1})["seconds_per_move"] == 1
    bob.post(f"{path}entries/", {"player": bob.post("bots/", {"name": "eve"})["handle"]})
    assert alice.patch(path, {"seconds_per_move": 6})["seconds_per_move"] == 6
    for name, value in (("seconds_per_move", 0.05), ("seconds_per_move", None), ("bank_seconds", 0)):
        error = api.error_of(alice.patch(path, {name: value}, expect=409))
        assert error["code"] == "clock_agreed"
        assert name in error["detail"]
    assert api.account("root", admin=True).patch(path, {"bank_seconds": 0})["bank_seconds"] == 0


@pytest.mark.slow
def test_seating_is_unrelated_to_the_order_of_entry_and_stays_even_between_draws(alice, monkeypatch):
    monkeypatch.setattr(arena_service, "MATCHES_AHEAD", 3)
    owners = {f"bot{number}": api.account(f"owner{number}") for number in range(9)}
    for name, owner in owners.items():
        owner.post("bots/", {"name": name})
    seatings = set()
    for _ in range(5):
        path = arena(alice, start=False, sittings=4)
        for name, owner in owners.items():
            owner.post(f"{path}entries/", {"player": name})
        alice.post(f"{path}start/")
        for _ in range(3):
            for match in Match.objects.filter(ended_at=None):
                abandon(match, "Only its seating matters.")
            lifecycle.advance(id_of(path))
        tables = frozenset(frozenset(match["players"]) for match in matches_of(alice, path))
        assert len({pair for table in tables for pair in combinations(sorted(table), 2)}) == 36
        seatings.add(tables)
    assert len(seatings) > 1


@pytest.mark.slow
def test_every_seat_has_a_row_even_when_the_usual_fillers_have_entered(alice, mock_bots, work):
    for name in ("ada", "bea"):
        alice.post("bots/", {"name": name, "url": mock_bots.url()})
    path = arena(alice, "ada", "bea", "house-heuristic", "house-random", sittings=2, rules={"rounds": 3})
    work()
    assert len(check_standings_against_records(alice, id_of(path))) == 6
