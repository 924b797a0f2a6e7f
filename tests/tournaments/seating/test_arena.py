from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from tournaments.seating.arena import ArenaSeating


def seat(count, sittings, owners=None, seed=0):
    seating = ArenaSeating(owners or {}, [], Random(seed))
    drawn = [seating.next_sitting(range(count)) for _ in range(sittings)]
    assert all(
        sorted(player for table in tables for player in table) == list(range(count)) for tables in drawn
    )
    return [table for tables in drawn for table in tables]


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize("seed", range(50))
def test_three_bots_take_all_six_arrangements(seed):
    assert sorted(seat(3, 6, seed=seed)) == list(permutations(range(3)))


@pytest.mark.parametrize(("count", "sittings"), [(6, 6), (6, 10), (9, 4), (9, 8), (12, 12), (30, 6), (6, 60)])
def test_opponents_directions_and_seats_are_even(count, sittings):
    tables, players = seat(count, sittings), range(count)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    left = Counter((table[seat - 1], table[seat]) for table in tables for seat in range(3))
    seats = Counter((player, seat) for table in tables for seat, player in enumerate(table))
    assert spread(met, list(combinations(players, 2))) <= 2
    assert max(abs(left[a, b] - left[b, a]) for a, b in met) <= 2
    assert spread(seats, [(player, seat) for player in players for seat in range(3)]) <= 3


@pytest.mark.parametrize("count", [9, 15, 21])
def test_a_double_round_robin_puts_everyone_once_on_everyones_left(count):
    left = [(table[index - 1], table[index]) for table in seat(count, count - 1) for index in range(3)]
    assert sorted(left) == list(permutations(range(count), 2))


def test_the_order_of_entry_does_not_tell_who_sits_where():
    assert {seat(3, 1, seed=seed)[0] for seed in range(50)} == set(permutations(range(3)))


def test_owners_bots_are_apart_even_when_every_table_needs_one_of_each():
    owners = {player: player % 3 for player in range(60)}
    assert all(len({owners[player] for player in table}) == 3 for table in seat(60, 4, owners))


def test_an_owner_with_too_many_bots_spoils_as_few_tables_as_can_be():
    tables = seat(9, 5, dict.fromkeys(range(5), 1))
    assert sum(sum(player < 5 for player in table) > 1 for table in tables) == 5
