"""A rank is earned by playing the whole arena, under one's own name."""

import csv
import io

import pytest

from bots.driving.services import admission, driver
from games.play.models.match import Match
from tests.support import api
from tests.support.api import error_of
from tests.support.arenas import arena, id_of, matches_of, rows
from tournaments.events.models.result import Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.ladder.queries.fitting import is_provisional
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Sums
from tournaments.standings.services import tallies


@pytest.fixture(autouse=True)
def no_luck(settings):
    settings.MEASURE_LUCK = False


@pytest.mark.slow
@pytest.mark.parametrize("season_terms", [{}, {"best_of": 1}])
def test_quitting_while_ahead_gains_nothing_and_the_stand_in_rates_the_rest(
    alice, mock_bots, work, season_terms
):
    season = alice.post("seasons/", {"name": "Spring", **season_terms})["id"]
    path = arena(alice, start=False, sittings=3, season=season)
    owners = {name: api.account(f"owner-{name}") for name in ("ada", "bea", "cy")}
    for name, owner in owners.items():
        owner.post("bots/", {"name": name, "url": mock_bots.url(), "max_matches": 1})
        entry = owner.post(f"{path}entries/", {"player": name})
    alice.post(f"{path}start/")
    admission.admit()
    driver.drive(Match.objects.get(status="playing").pk)
    lifecycle.advance(id_of(path))
    Result.objects.filter(entry=entry["id"]).update(points=60)
    tallies.rebuild()
    owners["cy"].delete(f"{path}entries/{entry['id']}/")
    work()

    *stayed, quitter = rows(alice, path).values()
    assert [quitter[key] for key in ("name", "rank", "place", "total")] == ["cy", None, None, 60]
    assert (stayed[0]["rank"], stayed[1]["too_close_to_call"]) == (1, False)
    in_season = rows(alice, f"seasons/{season}/")["cy"]
    assert [in_season[key] for key in ("total", "wins", "tournaments")] == [0, 0, 0]
    assert [in_season[key] for key in ("rank", "score", "unranked_because")] == [None, None, "withdrew"]
    ladder = alice.list("ladder/")
    assert {row["name"]: row["matches"] for row in ladder if row["rating"] is not None} == {
        "ada": 3,
        "bea": 3,
        "cy": 1,
    }
    tallies.rebuild()
    assert alice.list("ladder/") == ladder


def test_places_leave_out_fillers_and_are_the_downloads_new_columns(alice, mock_bots, work, client):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("crashes")})
    season = alice.post("seasons/", {"name": "Spring"})["id"]
    path = arena(alice, "ada", sittings=1, season=season)
    work()
    for route in (path, f"seasons/{season}/"):
        standings = rows(alice, route)
        assert [(row["place"], row["owner"]) for row in standings.values()] == [(None, None)] * 2 + [
            (1, "alice")
        ]
        assert standings["ada"]["rank"] == 3
    header, *_, last = csv.reader(io.StringIO(client.get(f"/api/v1/{path}standings/?format=csv").text))
    assert header[header.index("interval_high") + 1] == "place"
    assert last[header.index("place")] == "1"


@pytest.mark.slow
def test_the_stand_ins_rounds_are_told_with_their_cost_and_are_in_no_statistics(alice, mock_bots, work):
    made = alice.post("bots/", {"name": "ada", "url": mock_bots.url("crashes")})
    path = arena(alice, "ada", sittings=1)
    work()
    row, [match] = rows(alice, path)["ada"], matches_of(alice, path)
    assert row["fault_points"] == row["penalties"] == -16 - row["points"]
    told = {
        seat["player"]["handle"]: (seat["stand_in_rounds"], seat["fault_points"]) for seat in match["seats"]
    }
    assert told == {"ada": (3, row["penalties"]), "house-heuristic": (0, 0), "house-random": (0, 0)}
    assert alice.list(f"players/{made['player_id']}/statistics/") == []
    alice.post("bots/ada/practice/", {"rules": {"rounds": 1}})
    work()
    assert alice.get(f"players/{made['player_id']}/friendly-matches/")["matches"] == 0


@pytest.mark.parametrize(
    ("margin", "matches", "provisional"), [(None, 1, True), (0.1, 3, True), (0.5, 40, True), (0.3, 10, False)]
)
def test_a_rating_is_provisional_until_its_interval_can_be_trusted(margin, matches, provisional):
    assert is_provisional(Estimate(2, margin), Sums(matches=matches), "difference") == provisional


def test_one_match_gives_no_place_on_the_ladder(alice, work):
    arena(alice, "house-random", sittings=1)
    work()
    assert {row["name"]: (row["provisional"], row["place"]) for row in alice.list("ladder/")} == {
        "house-heuristic": (False, 1),
        "house-random": (True, None),
        "house-spare-1": (True, None),
    }


@pytest.mark.slow
def test_each_version_is_compared_with_the_one_before(alice, mock_bots, work):
    ratings = f"players/{alice.post('bots/', {'name': 'ada', 'url': mock_bots.url()})['player_id']}/ratings/"
    arena(alice, "ada", sittings=1)
    work()
    alice.post("bots/ada/versions/", {"url": mock_bots.url("crashes")})
    arena(alice, "ada", sittings=1)
    work()
    second, first = alice.list(ratings)
    on_ladder = {row["version"]: row["rating"] for row in alice.list("ladder/?by=version")}
    assert (first["rating"], second["rating"]) == (on_ladder[1], on_ladder[2])
    assert (first["previous"], second["previous"], second["comparison"]) == (None, 1, "too_close_to_call")
    assert second["gain"] == pytest.approx(second["rating"] - first["rating"], abs=1e-5)


@pytest.mark.parametrize(
    ("terms", "field", "reason"),
    [
        ({"seconds_per_move": 0.4}, ["ada"], "short_clock"),
        ({"think_ms": 10}, ["ada"], "short_clock"),
        ({"visibility": "members"}, ["ada"], "members_only"),
        ({}, ["ada", "bea"], "same_owner"),
    ],
)
def test_an_unrated_match_has_a_reason(alice, mock_bots, work, terms, field, reason):
    made = [alice.post("bots/", {"name": name, "url": mock_bots.url("crashes")}) for name in field]
    arena(alice, *field, sittings=1, **terms)
    work()
    unrated = alice.get(f"players/{made[0]['player_id']}/ratings/")["unrated"]
    assert ({name for name, count in unrated.items() if count}, alice.list("ladder/")) == ({reason}, [])


@pytest.mark.parametrize("scheduled", [False, True])
def test_a_bot_that_a_director_removed_stays_out_until_it_is_let_back(alice, bob, scheduled):
    if scheduled:
        path = f"schedules/{alice.post('schedules/', {'name': 'Daily', 'cron': '0 0 * * *'})['id']}/"
    else:
        path = arena(alice, start=False)
    bob.post("bots/", {"name": "eve"})

    def enter():
        entry = bob.post(f"{path}entries/", {"player": "eve"}, expect=201)
        return f"{path}entries/{'eve' if scheduled else entry['id']}/"

    bob.delete(enter())
    alice.delete(enter())
    assert error_of(bob.post(f"{path}entries/", {"player": "eve"}, expect=403))["code"] == "removed"
    assert [each["handle"] for each in alice.list(f"{path}removed/")] == ["eve"]
    bob.delete(f"{path}removed/eve/", expect=403)
    alice.delete(f"{path}removed/eve/")
    enter()


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("house-expert", "reserved_handle"),
        ("House Expert", "reserved_handle"),
        ("Bob", "handle_taken"),
        ("EVE the bold", "handle_taken"),
        ("eve", "handle_taken"),
        ("МЕДВЕДЬ", "handle_taken"),
    ],
)
def test_a_bot_cannot_take_anothers_name(alice, bob, name, code):
    bob.post("bots/", {"name": "eve"})
    bob.patch("bots/eve/", {"name": "Eve the Bold"})
    assert bob.post("bots/", {"name": "Медведь"})["handle"].startswith("bot-")
    alice.post("bots/", {"name": "ada"})
    assert error_of(alice.patch("bots/ada/", {"name": name}, expect=400))["code"] == code
    assert error_of(alice.post("bots/", {"name": name}, expect=400))["code"] == code
    assert alice.patch("bots/ada/", {"name": "Ada"})["name"] == "Ada"


def test_a_bot_can_be_entered_by_its_name(alice):
    alice.post("bots/", {"name": "Ada the Bold"})
    arena(alice, "ada the bold", start=False)
    assert Tournament.objects.get().entries.get().player.handle == "ada-the-bold"
