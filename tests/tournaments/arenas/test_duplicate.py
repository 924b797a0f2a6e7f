"""Duplicate deals, and ranking by adjusted points."""

from collections import Counter, defaultdict

import pytest

from games.play.models.seat import Seat
from tests.support.arenas import arena, id_of, matches_of, rows
from tests.support.contests import entry_of
from tournaments.arenas.services import seating
from tournaments.standings.ranking.intervals import Moments
from tournaments.standings.services import tallies

COPIES = ("house-heuristic", "house-spare-1", "house-spare-2")
DUPLICATE = {"deals": "duplicate", "sittings": 6}


def seats_by_seed(path):
    held = defaultdict(list)
    seats = Seat.objects.filter(match__table_match__tournament=id_of(path))
    for seed, handle, index in seats.values_list("match__seed", "player__handle", "index"):
        held[seed].append((handle, index))
    return held


def test_everyone_holds_every_seat_of_every_seed_and_no_seed_is_used_again(alice, work, monkeypatch):
    monkeypatch.setattr(seating, "MATCHES_AHEAD", 2)
    first, second = (arena(alice, *COPIES, **DUPLICATE) for _ in range(2))
    work()
    held = seats_by_seed(first)
    every_seat = Counter((handle, index) for handle in COPIES for index in range(3))
    assert [Counter(seats) for seats in held.values()] == [every_seat] * 2
    assert not held.keys() & seats_by_seed(second).keys()


@pytest.mark.parametrize("ranking", ["points", "adjusted"])
def test_copies_of_one_bot_finish_level(alice, work, ranking):
    path = arena(alice, *COPIES, ranking=ranking, **DUPLICATE)
    work()
    assert alice.get(f"{path}standings/")["ranking"] == ranking
    figures = [
        (row["rank"], row["score"], row["matches"], row["interval"]) for row in rows(alice, path).values()
    ]
    assert figures == [(1, 0, 6, [0, 0])] * 3


def test_intervals_are_over_seeds_however_the_results_come_in(alice, work, monkeypatch):
    monkeypatch.setattr("tournaments.events.services.played_matches._BATCH", 2)
    season = alice.post("seasons/", {"name": "Term"})["id"]
    path = arena(alice, "house-random", *COPIES[:2], season=season, deals="duplicate", sittings=9)
    work()
    by_seed = Counter()
    for match in matches_of(alice, path):
        by_seed[match["seed"]] += match["totals"][match["players"].index("house-random")]
    expected = Moments.of((points, 9) for points in by_seed.values()).per_round().interval
    for _ in range(2):
        for event in (path, f"seasons/{season}/"):
            assert rows(alice, event)["house-random"]["interval"] == pytest.approx(expected, abs=1e-5)
        tallies.rebuild()
    alice.patch(path, {"ranking": "adjusted"})
    last = list(rows(alice, path).values())[-1]
    assert (last["name"], last["interval"]) == ("house-random", pytest.approx(expected, abs=1e-5))


def test_the_stand_in_plays_a_withdrawn_entrys_seeds_and_still_rates_the_others(alice, work):
    path = arena(alice, "house-random", *COPIES[1:], ranking="adjusted", **DUPLICATE)
    seeds = seats_by_seed(path).keys()
    alice.delete(f"{path}entries/{entry_of(alice, path, 'house-random')['id']}/")
    work()
    assert seats_by_seed(path).keys() == seeds
    standings = rows(alice, path)
    assert [(standings[handle]["score"], standings[handle]["interval"]) for handle in COPIES[1:]] == [
        (0, [0, 0])
    ] * 2
