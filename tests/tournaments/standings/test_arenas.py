"""Standings of tournaments and seasons, against figures worked by hand."""

import csv
import io

import pytest
from openpyxl import load_workbook

from tests.support.api import error_of
from tests.support.arenas import id_of, night, person, rows

PENALTY = {"preset": "penalty"}


def column(standings, *names):
    return [(name, *(row[each] for each in names)) for name, row in standings.items()]


def season(director, **terms):
    return f"seasons/{director.post('seasons/', {'name': 'Spring', **terms}, expect=201)['id']}/"


def test_lowest_wins_with_a_bye_at_the_sittings_mean_and_a_penalty(alice):
    first, second = [{"Ann": 10, "Bea": 20, "Cy": 31}, "Di"], [{"Ann": 12, "Bea": 2, "Di": 7}, "Cy"]
    path = night(alice, first, second, rules=PENALTY, penalties=[("Ann", 2, 1)])
    alice.post(f"{path}entries/", {"player": "alice"})
    assert column(
        rows(alice, path), "rank", "points", "bye_points", "penalties", "total", "placing_points"
    ) == [
        ("Bea", 1, 22, 0, 0, 22, 3),
        ("Ann", 2, 22, 0, 1, 23, 2),
        ("Di", 3, 7, 20.333333, 0, 27.333333, 2),
        ("Cy", 4, 31, 7, 0, 38, 1),
        ("alice", None, 0, 0, 0, 0, 0),
    ]
    assert alice.get(f"{path}standings/")["lowest_wins"]
    progress = alice.get(f"{path}progress/")
    assert [step["number"] for step in progress["steps"]] == [1, 2]
    assert [each["totals"] for each in progress["series"][:4]] == [
        [20, 22],
        [10, 23],
        [20.333333, 27.333333],
        [31, 38],
    ]


def test_placing_points_are_spaced_evenly_shared_and_moved_by_a_revoke(alice):
    tables = [{"Ann": 9, "Bea": 1, "Cy": 1, "Di": -11}, {"Ed": 1, "Flo": 0, "Gus": -1}]
    path = night(alice, tables, ranking="placing", penalties=[("Ed", 1, -1), ("Flo", 1, 1)])
    assert column(rows(alice, path), "rank", "score") == [
        *[("Ann", 1, 2), ("Flo", 1, 2)],
        *[("Bea", 3, 1), ("Cy", 3, 1), ("Ed", 3, 1)],
        *[("Di", 6, 0), ("Gus", 6, 0)],
    ]
    alice.patch(path, {"tie_breaks": ["total"]})
    assert column(rows(alice, path), "rank", "tie_breaks")[:5] == [
        ("Ann", 1, {"total": 9}),
        ("Flo", 2, {"total": 1}),
        ("Bea", 3, {"total": 1}),
        ("Cy", 3, {"total": 1}),
        ("Ed", 5, {"total": 0}),
    ]


def test_tie_breaks_apply_in_their_order(alice):
    sittings = (
        [{"Ann": 1, "Bea": 2, "Cy": -3}],
        [{"Ann": 1, "Cy": 0, "Di": -1}],
        [{"Ann": 1, "Cy": 0, "Di": -1}],
    )
    path = night(alice, *sittings, penalties=[("Bea", None, 1)], tie_breaks=["head_to_head", "wins"])
    assert column(rows(alice, path), "total", "tie_breaks")[:2] == [
        ("Bea", 3, {"head_to_head": 1, "wins": 1}),
        ("Ann", 3, {"head_to_head": -1, "wins": 2}),
    ]
    alice.patch(path, {"tie_breaks": ["wins", "head_to_head"]})
    assert list(rows(alice, path))[:2] == ["Ann", "Bea"]


def test_head_to_head_follows_each_tournaments_direction_and_hides_private_ones(alice, stranger):
    night(alice, [{"Ann": 2, "Bea": 2, "Cy": -4}])
    night(alice, [{"Ann": 5, "Bea": 9, "Di": 1}], rules=PENALTY, visibility="members")
    path = f"players/{person('Ann').pk}/head-to-head/"
    record = [(each["name"], each["won"], each["drawn"], each["lost"]) for each in alice.list(path)]
    assert record == [("Bea", 1, 1, 0), ("Cy", 1, 0, 0), ("Di", 0, 0, 1)]
    assert [(each["name"], each["tables"]) for each in stranger.list(path)] == [("Bea", 1), ("Cy", 1)]


def test_a_season_adds_its_tournaments_as_they_join_leave_and_are_cancelled(alice):
    spring = season(alice, minimum_attendance=2)
    first = night(alice, [{"Ann": 3, "Bea": -1, "Cy": -2}], season=id_of(spring))
    second = night(alice, [{"Ann": -9, "Bea": 1, "Di": 8}])
    alice.patch(second, {"season": id_of(spring)})
    assert column(rows(alice, spring), "rank", "total", "tournaments") == [
        *[("Bea", 1, 0, 2), ("Ann", 2, -6, 2)],
        *[("Di", None, 8, 1), ("Cy", None, -2, 1)],
    ]
    assert [each["totals"] for each in alice.get(f"{spring}progress/")["series"]] == [
        [-1, 0],
        [3, -6],
        [0, 8],
        [-2, -2],
    ]
    alice.post(f"{first}cancel/")
    alice.patch(first, {"season": None})
    assert column(rows(alice, spring), "total") == [("Di", 8), ("Bea", 1), ("Ann", -9)]
    alice.delete(spring, expect=409)
    alice.patch(second, {"season": None})
    assert rows(alice, spring) == {}
    alice.delete(spring)


def test_best_nights_go_by_mean_placing_so_that_absence_gains_nothing(alice):
    spring = season(alice, best_of=2)
    terms = {"season": id_of(spring)}
    night(alice, [{"Ann": 5, "Bea": -1, "Cy": -4}], [{"Ann": -1, "Bea": -2, "Cy": 3}], **terms)
    night(alice, [{"Ann": -1, "Bea": 9, "Cy": -8}], **terms)
    night(alice, [{"Ann": -7, "Bea": -1, "Di": 8}], **terms)
    assert column(rows(alice, spring), "score", "total", "tournaments") == [
        ("Bea", 3, 8, 3),
        ("Ann", 2.5, 3, 3),
        ("Di", 2, 8, 1),
        ("Cy", 1, -9, 2),
    ]
    alice.patch(spring, {"ranking": "points"})
    assert column(rows(alice, spring), "rank", "score") == [
        ("Bea", 1, 8),
        ("Di", 1, 8),
        ("Ann", 3, 3),
        ("Cy", 4, -9),
    ]


@pytest.mark.parametrize("rules", [PENALTY, {"targets": "bid"}, {"targets": "bid", "scoring": "made-bid"}])
def test_a_season_refuses_scores_that_are_not_comparable(alice, rules):
    terms = {"name": "Night", "season": id_of(season(alice))}
    alice.post("tournaments/", terms | {"kind": "paper", "rules": {"preset": "nine-five-two"}})
    second = alice.post("tournaments/", terms | {"kind": "paper"})
    for refusal in (
        alice.post("tournaments/", terms | {"kind": "paper", "rules": rules}, expect=400),
        alice.post("schedules/", terms | {"cron": "0 * * * *", "rules": rules}, expect=400),
        alice.patch(f"tournaments/{second['id']}/", {"rules": rules}, expect=400),
    ):
        assert error_of(refusal)["code"] == "scores_not_comparable"


def test_a_lowest_wins_season_ranks_upwards_and_is_its_directors_alone(alice, bob):
    spring = season(alice)
    night(alice, [{"Ann": 30, "Bea": 10, "Cy": 20}], season=id_of(spring), rules=PENALTY)
    assert list(rows(bob, spring)) == ["Bea", "Cy", "Ann"]
    bob.post("tournaments/", {"name": "Mine", "kind": "paper", "season": id_of(spring)}, expect=403)
    bob.patch(spring, {"name": "Mine"}, expect=403)


def test_downloads_keep_names_as_text_and_scores_as_numbers(alice):
    path = night(alice, [{"=1+1": -3, "Zoë": 2, "Cy": 1}], name='Cup "one"\u2028', tie_breaks=["wins"])
    reply = alice.http.get(f"/api/v1/{path}standings/?format=csv")
    assert reply["Content-Disposition"] == 'attachment; filename="cup-one-standings.csv"'
    table = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert [(row["name"], row["total"], row["tie_break_wins"]) for row in table] == [
        *[("Zoë", "2", "1"), ("Cy", "1", "0"), ("'=1+1", "-3", "0")]
    ]
    sheet = load_workbook(io.BytesIO(alice.http.get(f"/api/v1/{path}standings/?format=xlsx").content)).active
    last = dict(zip((cell.value for cell in sheet[1]), sheet[4], strict=True))
    assert (last["name"].data_type, last["name"].value, last["total"].value) == ("s", "=1+1", -3)
    assert error_of(alice.get(f"{path}standings/?format=csv&by=owner", expect=400))["attr"] == "by"
    assert alice.http.get("/api/v1/ladder/?format=csv").content.startswith(b"rank,player_id,player,name,")
