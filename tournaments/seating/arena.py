"""Seating an arena so that each bot meets every opponent, on each side and from each seat, about equally."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, permutations
from random import Random
from typing import TypeVar

from tournaments.seating.designs import design
from tournaments.seating.field import TABLE_SIZE, Table

T = TypeVar("T")

_SWAPS_PER_TABLE = 100

Cost = tuple[int, int]
"""The number of tables at which one owner has two bots, and then the cost of repeated meetings.

Costs compare as tuples, so keeping an owner's bots apart comes first.
"""


class ArenaSeating:
    """This class seats one sitting after another. `owners` maps each bot that has an owner to that owner."""

    def __init__(
        self, owners: Mapping[int, int], history: Iterable[Sequence[int | None]], rng: Random
    ) -> None:
        self._owners = owners
        self._rng = rng
        self._on_the_left: Counter[tuple[int | None, int | None]] = Counter()
        self._met: Counter[tuple[int | None, int | None]] = Counter()
        self._seats: Counter[tuple[int | None, int]] = Counter()
        for table in history:
            self._remember(table)

    def next_sitting(self, players: Sequence[int]) -> list[Table]:
        """Return the next tables, each listed leftwards from its first dealer.

        `players` must fill every table.
        """
        # The options are each sitting of the design, and one found by search. The design's are perfectly
        # even, so one of them wins unless shared owners or a change of bots spoil them.
        options = [
            [[players[place] for place in table] for table in sitting] for sitting in design(len(players))
        ]
        self._rng.shuffle(options)
        options.append(self._improved(self._dealt_out(players)))
        groups = min(options, key=lambda option: _total_cost(*map(self._cost, option)))
        # Break ties at random, so that a bot cannot tell from one match who will sit in the next.
        tables = [
            min(self._shuffled(permutations(group)), key=self._unevenness) for group in self._shuffled(groups)
        ]
        for table in tables:
            self._remember(table)
        return tables

    def _shuffled(self, items: Iterable[T]) -> list[T]:
        shuffled = list(items)
        self._rng.shuffle(shuffled)
        return shuffled

    def _dealt_out(self, players: Sequence[int]) -> list[list[int]]:
        """Return groups made by dealing each owner's bots round the tables, to keep them apart."""
        by_owner: dict[object, list[int]] = {}
        for player in self._shuffled(players):
            by_owner.setdefault(self._owners.get(player, (player,)), []).append(player)
        in_line = [player for bots in by_owner.values() for player in bots]
        count = len(players) // TABLE_SIZE
        return [in_line[first::count] for first in range(count)]

    def _improved(self, groups: list[list[int]]) -> list[list[int]]:
        """Swap players at random, keeping each swap that makes nothing worse."""
        costs = [self._cost(group) for group in groups]
        for _ in range(_SWAPS_PER_TABLE * min(len(groups), (len(groups) - 1) ** 3)):
            here, there = self._rng.sample(range(len(groups)), 2)
            one, other = list(groups[here]), list(groups[there])
            mine, yours = self._rng.randrange(TABLE_SIZE), self._rng.randrange(TABLE_SIZE)
            one[mine], other[yours] = other[yours], one[mine]
            after = self._cost(one), self._cost(other)
            if _total_cost(*after) <= _total_cost(costs[here], costs[there]):
                groups[here], groups[there] = one, other
                costs[here], costs[there] = after
        return groups

    def _cost(self, group: Sequence[int]) -> Cost:
        owners = [self._owners[player] for player in group if player in self._owners]
        return len(set(owners)) < len(owners), sum(
            _repeat_cost(self._met[pair]) for pair in combinations(group, 2)
        )

    def _unevenness(self, table: Table) -> tuple[int, int]:
        directions = sum(self._on_the_left[pair] for pair in _leftward_pairs(table))
        return directions, sum(self._seats[player, seat] for seat, player in enumerate(table))

    def _remember(self, table: Sequence[int | None]) -> None:
        self._on_the_left.update(_leftward_pairs(table))
        self._met.update(permutations(table, 2))
        self._seats.update((player, seat) for seat, player in enumerate(table))


def _repeat_cost(meetings: int) -> int:
    """Return the cost of seating a pair again.

    It rises most after their first meeting, so that no pair is left unmet in order to even out the others.
    """
    return math.isqrt(10_000 * meetings)


def _leftward_pairs(table: Sequence[int | None]) -> list[tuple[int | None, int | None]]:
    return [(table[seat - 1], table[seat]) for seat in range(TABLE_SIZE)]


def _total_cost(*costs: Cost) -> Cost:
    return sum(cost[0] for cost in costs), sum(cost[1] for cost in costs)
