"""This module works out an arena's adjusted points per round.

That takes the arena's results, and not only their sums.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tournaments.events.models.result import Result
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.seating.field import TABLE_SIZE
from tournaments.standings.queries.results import lines_of
from tournaments.standings.ranking.adjusted import STAND_IN, adjusted_estimates
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import ALL_VERSIONS, Contestant, Line, Sums


def estimates_of(
    tournament: Tournament, sums: Mapping[Contestant, Sums], *, by_version: bool
) -> dict[Contestant, Estimate]:
    field = tournament.entries.filter(withdrawn_at=None).values_list("player", flat=True)
    return _fit(tournament.pk, by_version, frozenset(field), frozenset(sums.items()))


@lru_cache(maxsize=16)
def _fit(
    tournament: int, by_version: bool, field: frozenset[int], sums: frozenset[tuple[Contestant, Sums]]
) -> dict[Contestant, Estimate]:
    """Return the fit, cached. `sums` is only a cache key, since it changes whenever a result does."""
    lines = lines_of(Result.objects.filter(sitting__tournament=tournament))
    lines += _stand_in_lines(tournament, lines)
    return adjusted_estimates(
        lines if by_version else [line._replace(version=ALL_VERSIONS) for line in lines], field
    )


def _stand_in_lines(tournament: int, lines: list[Line]) -> Iterator[Line]:
    """Yield a line for each seat that has no result because the stand-in held it without being an entrant."""
    tables = defaultdict(list)
    for line in lines:
        tables[line.table].append(line)
    short = {table: seats for table, seats in tables.items() if len(seats) < TABLE_SIZE}
    matches = TableMatch.objects.filter(tournament=tournament).values_list("table", "match__totals")
    for table, totals in matches if short else ():
        if seats := short.get(table):
            for line in seats:
                totals.remove(line.points)
            for points in totals:
                yield Line(
                    STAND_IN,
                    ALL_VERSIONS,
                    seats[0].sitting,
                    table,
                    points,
                    seats[0].rounds,
                    seed=seats[0].seed,
                )
