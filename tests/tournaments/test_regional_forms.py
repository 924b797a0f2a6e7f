"""The regional presets, from a night's sheet to an arena's standings."""

import re

import pytest

from tests.support.arenas import arena, matches_of, rows
from tests.support.night import Night, refusal

pytestmark = pytest.mark.django_db


def test_a_three_two_five_night_has_ten_tricks_a_round(alice, client):
    night = Night(alice, 3, rules={"preset": "three-two-five", "rounds": 3})
    [table] = night.seat("Ada Ben Cy")["tables"]
    client.force_login(alice.player.user)
    page = client.get(f"/{night.path}sittings/1/sheets/")
    assert "tricks add up to 10" in page.text
    [grid] = page.context["sheets"][0]["grids"]
    assert [each["targets"] for each in grid["rounds"]] == [[2, 5, 3], [3, 2, 5], [5, 3, 2]]
    assert refusal(night.report(table, 400, rounds=[{"tricks_won": [8, 5, 3]}])) == "impossible_result"
    night.report(table, rounds=[{"tricks_won": [4, 3, 3]}] * 3)
    assert {name: row["points"] for name, row in rows(alice, night.path).items()} == {
        "Ada": 2,
        "Ben": -1,
        "Cy": -1,
    }


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, ["No exchange in rounds 4, 7."]),
        ({"rounds": 6}, ["No exchange in round 4."]),
        ({"rounds": 3}, []),
        ({"exchange": "none"}, []),
    ],
)
def test_a_turkish_sheet_says_when_debts_are_forgiven(alice, client, options, said):
    night = Night(alice, 3, rules={"preset": "turkish", **options})
    night.seat("Ada Ben Cy")
    client.force_login(alice.player.user)
    assert re.findall("No exchange[^<]*", client.get(f"/{night.path}sittings/1/sheets/").text) == said


def test_a_three_two_five_nights_spreadsheet_comes_back_whole(alice):
    rules = {"preset": "three-two-five", "rounds": 3}
    night = Night(alice, 3, rules=rules)
    night.report(night.seat("Ada Ben Cy")["tables"][0], rounds=[{"tricks_won": [4, 3, 3]}] * 3)
    copy = Night(alice, rules=rules, club=night.club)
    copy.upload("results/", night.download("csv"))
    assert [(name, row["points"]) for name, row in rows(alice, copy.path).items()] == [
        (name, row["points"]) for name, row in rows(alice, night.path).items()
    ]


@pytest.mark.parametrize("preset", ["three-two-five", "turkish"])
def test_an_arena_is_played_to_its_end(alice, work, preset):
    path = arena(
        alice, "house-heuristic", "house-random", "house-spare-1", rules={"preset": preset, "rounds": 3}
    )
    work()
    assert {(each["status"], each["rules"]["preset"]) for each in matches_of(alice, path)} == {
        ("finished", preset)
    }
    assert sum(row["points"] for row in rows(alice, path).values()) == 0
