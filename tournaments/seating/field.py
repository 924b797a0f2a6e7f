"""The types and helpers that every seating method shares. A player is any whole number."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

TABLE_SIZE = 3
MAX_PLAYERS = 1000

Table = tuple[int, ...]


class SeatingError(Exception):
    """The seating that was asked for cannot exist. The message says what to change."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Spare(StrEnum):
    """What to do with the one or two players left over after filling tables of three."""

    BYES = "byes"
    LARGER_TABLES = "larger-tables"
    ONE_LARGER_TABLE = "one-larger-table"
    HOUSE_BOTS = "house-bots"


@dataclass(frozen=True)
class Seating:
    """Each table lists its players leftwards from the first dealer. A house bot completes a table of two."""

    tables: tuple[Table, ...]
    byes: tuple[int, ...] = ()

    @property
    def players(self) -> list[int]:
        return [*(player for table in self.tables for player in table), *self.byes]


def table_sizes(count: int, spare: Spare) -> list[int]:
    """Return the size of each table for `count` players. Anyone left over has a bye."""
    full, over = divmod(count, TABLE_SIZE)
    if not over or spare is Spare.BYES or count == 1:
        return [TABLE_SIZE] * full
    if spare is Spare.HOUSE_BOTS:
        short = TABLE_SIZE - over
        return [TABLE_SIZE] * (full + 1 - short) + [TABLE_SIZE - 1] * short
    if spare is Spare.LARGER_TABLES and full >= over:
        return [TABLE_SIZE] * (full - over) + [TABLE_SIZE + 1] * over
    return [TABLE_SIZE] * (full - 1) + [TABLE_SIZE + over] if full else []


def split(players: Sequence[int], sizes: Iterable[int]) -> list[list[int]]:
    remaining = iter(players)
    return [[next(remaining) for _ in range(size)] for size in sizes]


def meetings(seatings: Iterable[Seating]) -> Counter[frozenset[int]]:
    return Counter(
        frozenset(pair) for seating in seatings for table in seating.tables for pair in combinations(table, 2)
    )


def repeated_pairs(table: Table, met: Counter[frozenset[int]]) -> list[tuple[int, int]]:
    return [pair for pair in combinations(table, 2) if met[frozenset(pair)]]
