"""The desk remembers earlier nights."""

from itertools import combinations

import pytest

from games.accounts.models import User
from tests.support.night import Night, names_at


@pytest.mark.parametrize("method", ["balanced", "random", "swiss"])
def test_the_bye_goes_round_from_night_to_night(alice, method):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    season = alice.post("seasons/", {"name": "Winter", "club": club})["id"]
    byes = [Night(alice, 4, club=club, season=season).seat(method=method, seed=1)["byes"] for _ in range(4)]
    assert sorted(each["name"] for [each] in byes) == ["Ada", "Ben", "Cy", "Di"]


def test_a_night_avoids_the_pairs_of_the_last(alice):
    first = Night(alice, 9)
    sittings = [first.seat(seed=1), Night(alice, 9, club=first.club).seat(seed=1)]
    tables = [sorted(names_at(table)) for sitting in sittings for table in sitting["tables"]]
    assert len({pair for table in tables for pair in combinations(table, 2)}) == 18


def test_the_desk_warns_of_a_bye_out_of_turn_before_it_is_published(alice, client):
    first = Night(alice, 4)
    first.seat("Ada Ben Cy")
    night = Night(alice, 4, club=first.club)
    draft = night.post("sittings/", {}, 201)
    assert draft["early_byes"] == []
    draft = night.post("sittings/1/swap/", {"entries": [draft["byes"][0]["entry"], night.entry["Di"]]})
    assert [each["name"] for each in draft["early_byes"]] == ["Di"]
    client.force_login(User.objects.get(player__handle="alice"))
    assert "Di would sit out again" in client.get(f"/{night.path}desk/").text
