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
from tournaments.standings.services import tallies


@pytest.fixture(autouse=True)
def no_luck(settings):
    settings.MEASURE_LUCK = False


@pytest.mark.slow
@pytest.mark.parametrize("season_terms", [{}, {"best_of": 1}])
def test_quitting_while_ahead_gains_nothing(alice, mock_bots, work, season_terms):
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
    # This is more than the stand-in can win, so the arena's average stays above 0 and a missed match is free.
    Result.objects.filter(entry=entry["id"]).update(points=600)
    tallies.rebuild()
    owners["cy"].delete(f"{path}entries/{entry['id']}/")
    work()

    *stayed, quitter = rows(alice, path).values()
    assert [quitter[key] for key in ("name", "rank", "place", "total")] == ["cy", None, None, 600]
    assert (stayed[0]["rank"], stayed[1]["too_close_to_call"]) == (1, False)
    in_season = rows(alice, f"seasons/{season}/")["cy"]
    assert [in_season[key] for key in ("total", "wins", "tournaments")] == [0, 0, 0]
    assert [in_season[key] for key in ("rank", "score", "unranked_because")] == [None, None, "withdrew"]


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
