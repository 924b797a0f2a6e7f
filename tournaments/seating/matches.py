"""The matches at one table."""

from collections.abc import Sequence
from typing import TypeVar

from tournaments.seating.field import TABLE_SIZE, SeatingError

T = TypeVar("T")

LARGEST_TABLE = 5
_ROUNDS_TO_SHARE = TABLE_SIZE * TABLE_SIZE


def lineups(players: Sequence[T]) -> list[tuple[T, ...]]:
    """Return the players of each match, by seat. At a larger table everyone plays once from each seat."""
    size = len(players)
    if size <= TABLE_SIZE:
        return [tuple(players)]
    return [tuple(players[(first + seat) % size] for seat in range(TABLE_SIZE)) for first in range(size)]


def rounds_per_match(table_size: int, rounds: int | None) -> int | None:
    """Return the length of each match that gives every player `rounds` rounds. None means no fixed length."""
    if table_size <= TABLE_SIZE:
        return rounds
    if rounds is None or rounds % _ROUNDS_TO_SHARE:
        raise SeatingError(
            "rounds_not_shareable",
            f"A table of {table_size} needs a fixed multiple of nine rounds, so that everyone holds each "
            "target equally often. Use byes, or change the rounds.",
        )
    return rounds // TABLE_SIZE
