from itertools import combinations

import pytest

from tournaments.seating.designs import design


@pytest.mark.parametrize("count", range(3, 64, 3))
def test_every_sitting_seats_everyone_and_no_pair_meets_twice(count):
    sittings = design(count)
    for tables in sittings:
        assert sorted(player for table in tables for player in table) == list(range(count))
        assert {len(table) for table in tables} == {3}
    pairs = [frozenset(pair) for tables in sittings for table in tables for pair in combinations(table, 2)]
    assert len(pairs) == len(set(pairs))


@pytest.mark.parametrize("count", [9, 15, 21, 27, 33, 39])
def test_kirkman_systems_are_complete(count):
    assert len(design(count)) == (count - 1) // 2
