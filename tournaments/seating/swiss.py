"""Swiss seating, which puts players with those nearest in the standings whom they have not met."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from random import Random

from tournaments.seating.byes import pick_byes
from tournaments.seating.field import Seating, Table, meetings, repeated_pairs, split
from tournaments.seating.past import Past
from tournaments.seating.search import untangle

_MOST_TABLES_TRIED = 20_000


def swiss(
    ranked: Sequence[int], sizes: list[int], history: Sequence[Seating], rng: Random, past: Past | None = None
) -> Seating:
    """Return a seating of `ranked`, which is best first. The lowest get the byes and the larger tables."""
    byes = pick_byes(len(ranked) - sum(sizes), ranked[::-1], history, past)
    seated = [player for player in ranked if player not in byes]
    tables = _from_the_top(seated, sizes, meetings(history))
    if tables is None:
        tables = [tuple(table) for table in untangle([split(seated, sizes)], history, rng)[0]]
    rank = {player: index for index, player in enumerate(ranked)}
    return Seating(tuple(sorted(tables, key=lambda table: min(map(rank.__getitem__, table)))), byes)


def _from_the_top(ranked: list[int], sizes: list[int], met: Counter[frozenset[int]]) -> list[Table] | None:
    """Return the first seating with no repeat that backtracking finds, or None if it gives up."""
    tried = count()

    def tables_for_leader(waiting: list[int], size: int) -> Iterator[Table]:
        leader, *others = waiting
        unmet = [player for player in others if not met[frozenset((leader, player))]]
        for reach, lowest in enumerate(unmet):
            for between in combinations(unmet[:reach], size - 2):
                if next(tried) > _MOST_TABLES_TRIED:
                    return
                if not repeated_pairs((*between, lowest), met):
                    yield (leader, *between, lowest)

    def seat(waiting: list[int], index: int) -> list[Table] | None:
        if not waiting:
            return []
        for table in tables_for_leader(waiting, sizes[index]):
            rest = seat([player for player in waiting if player not in table], index + 1)
            if rest is not None:
                return [table, *rest]
        return None

    return seat(ranked, 0)
