"""Resolvable triple designs: sittings of tables of three in which no two players meet twice.

Search does not find these beyond a dozen players, so they are constructed. Those for 9, 15, 21, 27, 33 and
39 players are Kirkman triple systems, in which everyone meets everyone.
"""

from functools import cache
from typing import NamedTuple

from tournaments.seating.field import TABLE_SIZE, Table

Sitting = tuple[Table, ...]


class _Starter(NamedTuple):
    """A compact description of a design, which `_develop` expands.

    Players stand in `rings` rings of `turns` places each. Any players left over never move.

    Turning every ring one step at a time makes `turns` sittings out of the tables in `base`. Each table in
    `across` has one player from every ring, and its turns make up one more sitting.
    """

    turns: int
    rings: int
    base: str
    across: str = ""


_STARTERS = {
    12: _Starter(4, 3, "0 7 9, 1 6 11, 2 3 10, 4 5 8"),
    15: _Starter(7, 2, "0 3 11, 1 2 8, 4 6 9, 5 7 14, 10 12 13"),
    18: _Starter(7, 2, "0 11 14, 1 9 16, 2 4 5, 3 12 17, 6 13 15, 7 8 10"),
    21: _Starter(
        7, 3, "0 13 14, 1 3 4, 2 7 20, 5 12 17, 6 9 19, 8 10 11, 15 16 18", "0 11 15, 0 9 16, 0 8 17"
    ),
    24: _Starter(11, 2, "0 6 13, 1 20 23, 2 9 18, 3 15 17, 4 14 22, 5 7 8, 10 16 21, 11 12 19"),
    27: _Starter(13, 2, "0 18 20, 1 7 9, 2 5 19, 3 4 25, 6 17 26, 8 12 14, 10 13 22, 11 21 24, 15 16 23"),
    30: _Starter(
        14, 2, "0 13 19, 1 16 17, 2 12 26, 3 8 11, 4 6 15, 5 22 27, 7 14 25, 9 21 29, 10 23 28, 18 20 24"
    ),
    33: _Starter(
        11,
        3,
        "0 1 9, 2 8 15, 3 10 30, 4 18 20, 5 16 23, 6 14 29, 7 22 31, 11 19 25, 12 13 17, 21 26 32, 24 27 28",
        "0 17 25, 0 21 30, 0 15 28, 0 12 22, 0 20 32",
    ),
    36: _Starter(
        17,
        2,
        "0 28 35, 1 7 8, 2 10 14, 3 22 34, 4 20 33, 5 19 31, 6 9 26, "
        "11 17 32, 12 27 30, 13 15 23, 16 21 29, 18 24 25",
    ),
    39: _Starter(
        19,
        2,
        "0 28 33, 1 13 19, 2 11 15, 3 17 37, 4 7 30, 5 6 36, 8 16 35, "
        "9 25 26, 10 12 34, 14 24 38, 18 20 31, 21 23 27, 22 29 32",
    ),
}


@cache
def design(count: int) -> tuple[Sitting, ...]:
    """Return the sittings for players 0 to `count` - 1, where `count` is a multiple of 3.

    The first sitting seats them in numerical order.
    """
    sittings = _develop(_STARTERS[count]) if count in _STARTERS else _transversal(count // TABLE_SIZE)
    label = {player: index for index, player in enumerate(sum(sittings[0], ()))}
    return tuple(tuple(tuple(label[player] for player in table) for table in tables) for tables in sittings)


def _develop(starter: _Starter) -> list[Sitting]:
    def turn(table: Table, steps: int) -> Table:
        return tuple(
            player - player % starter.turns + (player + steps) % starter.turns
            if player < starter.turns * starter.rings
            else player
            for player in table
        )

    steps = range(starter.turns)
    turned = [tuple(turn(table, step) for table in _tables(starter.base)) for step in steps]
    return turned + [tuple(turn(table, step) for step in steps) for table in _tables(starter.across)]


def _tables(text: str) -> list[Table]:
    return [tuple(map(int, table.split())) for table in text.split(",") if table]


def _transversal(tables: int) -> list[Sitting]:
    """Return sittings in which one player stays at each table, one moves up a table, and one moves up two."""
    sittings = tables if tables % 2 else tables // 2
    result = [
        tuple(
            tuple(seat * tables + (table + seat * step) % tables for seat in range(TABLE_SIZE))
            for table in range(tables)
        )
        for step in range(sittings)
    ]
    # Players who move in the same way have not met, so they make up one more sitting.
    if tables % TABLE_SIZE == 0:
        result.append(
            tuple(
                tuple(range(first, first + TABLE_SIZE)) for first in range(0, tables * TABLE_SIZE, TABLE_SIZE)
            )
        )
    return result
