"""Seats an arena, sitting after sitting, evening out opponents, directions and seats as it goes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, permutations
from random import Random

from tournaments.seating.field import SEATS, Table

_SWAPS_PER_TABLE = 100


class ArenaSeating:
    """Remembers who has sat where. `owners` names the players that have an owner."""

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
        """The players must fill whole tables. Each table lists them leftwards from the first dealer."""
        groups = self._dealt_out(players)
        if len(groups) > 1:
            self._improve(groups)
        tables = [min(permutations(group), key=self._unevenness) for group in groups]
        for table in tables:
            self._remember(table)
        return tables

    def _dealt_out(self, players: Sequence[int]) -> list[list[int]]:
        """Dealing each owner's bots round the tables keeps them apart whenever anything can."""
        stables: dict[object, list[int]] = {}
        for player in self._rng.sample(players, len(players)):
            stables.setdefault(self._owners.get(player, (player,)), []).append(player)
        in_line = [player for stable in stables.values() for player in stable]
        count = len(players) // SEATS
        return [in_line[first::count] for first in range(count)]

    def _improve(self, groups: list[list[int]]) -> None:
        """Swap players at random, keeping each swap that makes nothing worse."""
        costs = [self._cost(group) for group in groups]
        for _ in range(_SWAPS_PER_TABLE * min(len(groups), (len(groups) - 1) ** 3)):
            here, there = self._rng.sample(range(len(groups)), 2)
            one, other = list(groups[here]), list(groups[there])
            mine, yours = self._rng.randrange(SEATS), self._rng.randrange(SEATS)
            one[mine], other[yours] = other[yours], one[mine]
            after = self._cost(one), self._cost(other)
            if _together(*after) <= _together(costs[here], costs[there]):
                groups[here], groups[there] = one, other
                costs[here], costs[there] = after

    def _cost(self, group: Sequence[int]) -> tuple[bool, int]:
        owners = [self._owners[player] for player in group if player in self._owners]
        return len(set(owners)) < len(owners), sum(self._met[pair] ** 2 for pair in combinations(group, 2))

    def _unevenness(self, table: Table) -> tuple[int, int]:
        directions = sum(self._on_the_left[pair] for pair in _leftward_pairs(table))
        return directions, sum(self._seats[player, seat] ** 2 for seat, player in enumerate(table))

    def _remember(self, table: Sequence[int | None]) -> None:
        self._on_the_left.update(_leftward_pairs(table))
        self._met.update(permutations(table, 2))
        self._seats.update((player, seat) for seat, player in enumerate(table))


def _leftward_pairs(table: Sequence[int | None]) -> list[tuple[int | None, int | None]]:
    return [(table[seat - 1], table[seat]) for seat in range(SEATS)]


def _together(first: tuple[bool, int], second: tuple[bool, int]) -> tuple[int, int]:
    return first[0] + second[0], first[1] + second[1]
