"""Arenas played by the real workers."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bots.driving.services import admission, driver
from bots.house.luck import match_luck
from bots.review.services import analysis
from games.play.models.match import Match
from games.play.services.matches import abandon
from tests.support import api, workers
from tests.support.arenas import arena, id_of, matches_of, rows
from tournaments.arenas.services import seating as arena_service
from tournaments.arenas.services.demo import add_sample_arena
from tournaments.arenas.tasks import fire
from tournaments.events.models.result import Result
from tournaments.events.models.schedule import Schedule
from tournaments.events.services import lifecycle
from tournaments.events.tasks import advance
from tournaments.standings.models import Tally
from tournaments.standings.services import luck
from tournaments.standings.tasks import measure_luck

HOUSE = ("house-heuristic", "house-random")


@pytest.fixture
def no_luck(settings):
    settings.MEASURE_LUCK = False


def register(owner, mock_bots, name, behaviour="sound"):
    return owner.post("bots/", {"name": name, "url": mock_bots.url(behaviour)})["handle"]


def play_without_collecting():
    admission.admit()
    for match in Match.objects.filter(status="playing"):
        driver.drive(str(match.pk))


def records_of(caller, path):
    finished = [match for match in matches_of(caller, path) if match["status"] == "finished"]
    return [caller.get(f"matches/{match['id']}/record/") for match in finished]


def cached():
    tallies = {(t.tournament_id, t.season_id, t.player_id, t.version): t.sums for t in Tally.objects.all()}
    return {(key, name): value for key, figures in tallies.items() for name, value in figures.items()}


def test_one_bot_and_only_a_name_and_kind_give_standings_equal_to_the_records(
    alice, stranger, mock_bots, work
):
    made = alice.post("tournaments/", {"name": "First", "kind": "arena"}, expect=201)
    assert (made["sittings"], made["seconds_per_move"], made["bank_seconds"]) == (6, 2, 10)
    path = f"tournaments/{made['id']}/"
    alice.patch(path, {"rules": {"rounds": 3}})
    alice.post(f"{path}entries/", {"player": register(alice, mock_bots, "ada")})
    assert alice.post(f"{path}start/")["matches_planned"] == 6
    work(times=2)

    assert stranger.get(path)["status"] == "finished"
    records, totals = records_of(stranger, path), Counter()
    for record in records:
        totals.update(dict(zip(record["players"], record["totals"], strict=True)))
    standings = rows(stranger, path)
    assert {name: row["total"] for name, row in standings.items()} == dict(totals)
    assert [row["total"] for row in standings.values()] == sorted(totals.values(), reverse=True)
    assert {(row["matches"], row["rounds"], row["luck_measured"]) for row in standings.values()} == {
        (6, 18, 6)
    }
    assert {name for name, row in standings.items() if row["filler"]} == set(HOUSE)
    assert len({tuple(record["players"]) for record in records}) == 6
    assert [check["passed"] for check in alice.list("bots/ada/checks/")] == [True]
    series = stranger.get(f"{path}progress/")["series"]
    assert [(each["name"], each["totals"][-1]) for each in series] == [
        (n, r["total"]) for n, r in standings.items()
    ]

    lucky = 0
    for match in Match.objects.all():
        seat = match.seats.get(player__handle="ada").index
        lucky += match_luck(match.rules, match.seed, [each.result for each in match.rounds.all()])[seat]
    assert standings["ada"]["adjusted_per_round"] == pytest.approx((totals["ada"] - lucky) / 18, abs=1e-5)
    targets = stranger.list(f"players/{standings['ada']['player_id']}/statistics/")
    assert [(each["target"], each["rounds"]) for each in targets] == [(8, 6), (5, 6), (3, 6)]
    assert sum(6 * each["mean_tricks"] for each in targets) - 6 * 16 == pytest.approx(totals["ada"])


@pytest.mark.parametrize(("preset", "worst"), [("standard", -16), ("penalty", 24 + 33 + 39)])
@pytest.mark.usefixtures("no_luck")
def test_a_dead_bot_gets_the_worst_scores_and_its_opponents_keep_theirs(
    alice, mock_bots, work, preset, worst
):
    path = arena(
        alice, register(alice, mock_bots, "ada", "cheats"), sittings=1, rules={"preset": preset, "rounds": 3}
    )
    work()
    [record], standings = records_of(alice, path), rows(alice, path)
    scored = dict(zip(record["players"], record["totals"], strict=True))
    ada = standings.pop("ada")
    assert (ada["rank"], ada["points"], ada["total"]) == (3, scored["ada"], worst)
    assert ada["penalties"] == worst - scored["ada"]
    assert {name: row["total"] for name, row in standings.items()} == {name: scored[name] for name in HOUSE}


@pytest.mark.slow
def test_a_match_counts_for_the_version_that_was_seated_and_a_rebuild_agrees(alice, mock_bots, work):
    season = alice.post("seasons/", {"name": "Spring"})["id"]
    arena(alice, register(alice, mock_bots, "ada"), season=season)
    alice.post("bots/ada/versions/", {"label": "better"})
    arena(alice, "ada", season=season, sittings=1)
    work()

    def matches(path):
        return {row["version"]: row["matches"] for row in alice.list(path) if row["player"] == "ada"}

    assert matches(f"seasons/{season}/standings/") == {None: 3}
    assert matches(f"seasons/{season}/standings/?by=version") == {1: 2, 2: 1}
    before = cached()
    Tally.objects.update(sums={"points": 99})
    call_command("rebuild")
    assert cached() == pytest.approx(before)


@pytest.mark.usefixtures("no_luck")
def test_only_directors_see_who_plays_until_a_match_ends(alice, bob, stranger, mock_bots, work):
    path = arena(alice, start=False, sittings=1)
    bob.post(f"{path}entries/", {"player": register(bob, mock_bots, "ada")})
    alice.post(f"{path}start/")
    [match] = matches_of(alice, path)
    assert set(match["players"]) == {"ada", *HOUSE}
    for caller in (bob, stranger):
        for seen in (*matches_of(caller, path), caller.get(f"matches/{match['id']}/")):
            assert seen["players"] == [None] * 3
            assert "ada" not in str(seen)
        assert caller.list(f"matches/?tournament={id_of(path)}&player=ada") == []
    work()
    assert not any(b"house-" in request.body for request in mock_bots.requests)
    assert matches_of(stranger, path)[0]["players"] == match["players"]


def test_pausing_holds_matches_and_resuming_finishes_them(alice, work):
    path = arena(alice, "house-random", start=False)
    alice.post(f"{path}pause/", expect=409)
    alice.post(f"{path}start/")
    alice.post(f"{path}pause/")
    work()
    assert {match["status"] for match in matches_of(alice, path)} == {"waiting"}
    assert alice.post(f"{path}resume/")["status"] == "running"
    alice.post(f"{path}cancel/")
    assert {match["status"] for match in matches_of(alice, path)} == {"abandoned"}
    assert api.error_of(alice.post(f"{path}resume/", expect=409))["code"] == "wrong_status"


@pytest.mark.usefixtures("no_luck")
@pytest.mark.slow
def test_lost_messages_an_abandoned_match_and_a_pause_only_delay_a_long_arena(
    alice, mock_bots, work, monkeypatch
):
    monkeypatch.setattr(arena_service, "MATCHES_AHEAD", 2)
    path = arena(alice, register(alice, mock_bots, "ada"), sittings=6)
    assert len(matches_of(alice, path)) == 2
    abandon(Match.objects.first(), "It kept crashing.")
    alice.post(f"{path}pause/")
    alice.post(f"{path}resume/")
    play_without_collecting()
    workers.discard_messages()
    work()
    tournament = alice.get(path)
    assert (tournament["status"], tournament["matches_ended"]) == ("finished", 6)
    assert rows(alice, path)["ada"]["matches"] == 5
    assert len({tuple(match["players"]) for match in matches_of(alice, path)}) == 6


@pytest.mark.usefixtures("no_luck")
def test_the_stand_in_replaces_a_bot_that_withdraws(alice, bob, mock_bots, work, monkeypatch):
    monkeypatch.setattr(arena_service, "MATCHES_AHEAD", 2)
    path = arena(alice, register(alice, mock_bots, "ada"), start=False, sittings=3)
    entry = bob.post(f"{path}entries/", {"player": register(bob, mock_bots, "eve")})
    alice.post(f"{path}start/")
    bob.delete(f"{path}entries/{entry['id']}/")
    work()
    standings = rows(alice, path)
    assert {name: row["matches"] for name, row in standings.items()} == {
        "ada": 3,
        "house-heuristic": 3,
        "eve": 0,
    }
    assert standings["eve"]["withdrawn"]
    assert alice.get(path)["status"] == "finished"


def test_a_bot_that_retires_before_the_start_is_not_seated(alice):
    for name in ("ada", "eve"):
        alice.post("bots/", {"name": name})
    path = arena(alice, "ada", "eve", start=False, sittings=1)
    alice.delete("bots/eve/")
    alice.post(f"{path}start/")
    assert [set(match["players"]) for match in matches_of(alice, path)] == [{"ada", *HOUSE}]
    assert rows(alice, path)["eve"]["withdrawn"]


def test_an_arena_whose_only_bot_withdraws_finishes(alice, work, monkeypatch):
    monkeypatch.setattr(arena_service, "MATCHES_AHEAD", 2)
    alice.post("bots/", {"name": "ada"})
    path = arena(alice, "ada", sittings=9)
    alice.delete(f"{path}entries/{alice.list(f'{path}entries/')[0]['id']}/")
    work()
    assert (alice.get(path)["status"], matches_of(alice, path)) == ("finished", [])


def test_workers_that_race_count_each_match_and_fire_each_slot_once(transactional_db, alice, mock_bots):
    path = arena(alice, register(alice, mock_bots, "ada"))
    play_without_collecting()
    schedule = alice.post("schedules/", {"name": "Hourly", "cron": "0 * * * *"})["id"]
    alice.post(f"schedules/{schedule}/entries/", {"player": "ada"})
    Schedule.objects.update(next_slot=timezone.now())

    def race(_):
        try:
            advance(id_of(path))
            fire(schedule)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(race, range(4)))
    assert [row["matches"] for row in alice.list(f"{path}standings/")] == [2] * 3
    assert len(alice.list(f"tournaments/?schedule={schedule}")) == 1


@pytest.mark.slow
def test_collecting_and_reading_take_the_same_queries_however_many_matches(alice, mock_bots, work):
    season, counts = alice.post("seasons/", {"name": "Spring"})["id"], []
    register(alice, mock_bots, "ada")
    for sittings in (1, 1, 3):
        path = arena(alice, "ada", sittings=sittings, season=season)
        play_without_collecting()
        with CaptureQueriesContext(connection) as queries:
            lifecycle.advance(id_of(path))
        counts.append([len(queries)])
        for route in (f"{path}standings/", f"seasons/{season}/standings/"):
            with CaptureQueriesContext(connection) as queries:
                assert len(api.Client().list(route)) == 3
            assert not any(Result._meta.db_table in query["sql"] for query in queries)
            counts[-1].append(len(queries))
    assert counts[1] == counts[2]
    assert counts[2][1] <= 5
    assert counts[2][2] <= 8


@pytest.mark.slow
def test_one_batch_of_luck_is_out_at_a_time_and_a_small_one_while_play_waits(alice, mock_bots, work):
    path = arena(alice, register(alice, mock_bots, "ada"), sittings=3)
    play_without_collecting()
    lifecycle.advance(id_of(path))
    waiting = arena(alice, "house-random")
    batch = luck.take_due()
    assert len(batch) == analysis.BATCH_DURING_PLAY
    assert luck.take_due() == []
    alice.post(f"{waiting}cancel/")
    measure_luck(batch)
    work()
    assert rows(alice, path)["ada"]["luck_measured"] == 3


def test_the_sample_arena_is_added_once(stranger):
    add_sample_arena()
    add_sample_arena()
    [tournament], [season] = stranger.list("tournaments/"), stranger.list("seasons/")
    assert (tournament["status"], tournament["entrants"], tournament["season"]) == (
        "running",
        3,
        season["id"],
    )
