"""This module works out points per round within one arena, allowing for who met whom.

Strengths are fitted by least squares to how far each seat scored above its table's mean. Each result is then
corrected to what it would have been against two opponents from the rest of the field. If every bot met every
other equally often, that changes nothing.

Faults stay out of the fit, since they say nothing of how hard a bot was to play. They count only against the
bot that made them.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import sub
from statistics import fmean

from tournaments.standings.ranking.intervals import Estimate, Moments
from tournaments.standings.ranking.matrices import dot, inverse_root
from tournaments.standings.ranking.order import PLACES, Standing
from tournaments.standings.ranking.sums import ALL_VERSIONS, Contestant, Line
from tournaments.standings.ranking.unplayed import rate_over_all

STAND_IN = 0
"""The player id used for a seat that the stand-in held without being an entrant."""
_SEATS = 3

_Table = Sequence[Line]


def adjusted_estimates(lines: Iterable[Line], field: Collection[int]) -> dict[Contestant, Estimate]:
    """Return each contestant's adjusted points a round, measured against `field`, the bots that stayed in.

    `lines` must hold every seat of each table.
    """
    tables = defaultdict(list)
    for line in lines:
        tables[line.table].append(line)
    groups = _linked_groups([table for table in tables.values() if len(table) == _SEATS])
    estimates = {who: each for group in groups for who, each in _Fit(group, field).estimates().items()}
    if len(groups) > 1:  # Nothing yet tells how strong one group is against another.
        return {who: Estimate(each.value, None) for who, each in estimates.items()}
    return estimates


def score_by(estimates: Mapping[Contestant, Estimate], standings: Iterable[Standing], sign: int = 1) -> None:
    """Set each standing's score to its estimate, allowing for missed matches. Rounding keeps ties level."""
    average = fmean([each.value for each in estimates.values()] or [0])
    for each in standings:
        each.score = 0
        if estimate := estimates.get(each.who):
            # A version's row leaves out the matches of its bot's other versions, but they do not count as
            # missed.
            missed = each.sums.missed if each.who.version == ALL_VERSIONS else 0
            share = 1 - missed / max(each.sums.sittings + missed, 1)
            each.score = round(rate_over_all(estimate.value, share, average, sign=sign), PLACES)
            each.estimate = Estimate(each.score, estimate.margin)


class _Fit:
    def __init__(self, tables: Sequence[_Table], field: Collection[int]) -> None:
        self._tables = tables
        everyone = sorted({line.who for table in tables for line in table})
        stayed = [who for who in everyone if who.player in field]
        self._field = set(stayed if len(stayed) > 1 else everyone)
        matrix, scores = _normal_equations(everyone, tables)
        # A strength is the product of its column with the whitened scores, so the distance between two
        # columns measures the error in a difference of strengths.
        self._columns = dict(zip(everyone, inverse_root(matrix), strict=True))
        self._whitened = [dot(row, scores) for row in zip(*self._columns.values(), strict=True)]
        self._field_column = [
            sum(row) for row in zip(*(self._columns[who] for who in self._field), strict=True)
        ]

    def estimates(self) -> dict[Contestant, Estimate]:
        strength = {who: dot(column, self._whitened) for who, column in self._columns.items()}
        usual = {who: dot(self._column_of_the_rest(who), self._whitened) for who in strength}
        samples: defaultdict[Contestant, dict[object, tuple[float, int]]] = defaultdict(dict)
        meetings = set()
        for table in self._tables:
            sample, seated = table[0].seed or table[0].table, [line.who for line in table]
            meetings.add((sample, *sorted(seated)))
            together = sum(strength[who] for who in seated)
            for who, line in zip(seated, table, strict=True):
                harder = (together - strength[who] - 2 * usual[who]) / _SEATS
                points, rounds = samples[who].get(sample, (0, 0))
                samples[who][sample] = points + line.adjusted + line.rounds * harder, rounds + line.rounds
        unfitted = 1 - (len(strength) - 1) / ((_SEATS - 1) * len(meetings))
        return {
            who: self._estimate(who, Moments.of(own.values()), unfitted)
            for who, own in samples.items()
            if who.player != STAND_IN
        }

    def _estimate(self, who: Contestant, own: Moments, unfitted: float) -> Estimate:
        """Return an estimate whose margin allows for the fit, and for errors in opponents' strengths."""
        plain = own.per_round() or Estimate(0, None)
        if plain.margin is None or unfitted <= 0:
            return Estimate(plain.value, None)
        spread = math.dist(self._columns[who], self._column_of_the_rest(who)) ** 2
        widening = spread * own.rounds * (_SEATS - 1) / _SEATS * (1 - 1 / own.matches) / unfitted
        return Estimate(plain.value, plain.margin * math.sqrt(widening))

    def _column_of_the_rest(self, who: Contestant) -> list[float]:
        if who not in self._field:
            return [each / len(self._field) for each in self._field_column]
        return [each / (len(self._field) - 1) for each in map(sub, self._field_column, self._columns[who])]


def _normal_equations(
    everyone: Sequence[Contestant], tables: Sequence[_Table]
) -> tuple[list[list[float]], list[float]]:
    index = {who: number for number, who in enumerate(everyone)}
    # Only differences of strength show in the scores. A one in every cell makes the strengths sum to zero.
    matrix, scores = [[1.0] * len(index) for _ in index], [0.0] * len(index)
    for table in tables:
        rows = [index[line.who] for line in table]
        played = [line.adjusted - line.fault_points for line in table]
        for row, points in zip(rows, played, strict=True):
            scores[row] += points - sum(played) / _SEATS
            matrix[row][row] += table[0].rounds
            for other in rows:
                matrix[row][other] -= table[0].rounds / _SEATS
    return matrix, scores


def _linked_groups(tables: Sequence[_Table]) -> list[list[_Table]]:
    """Return the tables in groups, such that no chain of opponents joins one group to another."""
    group_of: dict[Contestant, frozenset[Contestant]] = {}
    for table in tables:
        groups = {group_of.get(line.who) or frozenset([line.who]) for line in table}
        if len(groups) > 1:
            joined = frozenset().union(*groups)
            group_of |= dict.fromkeys(joined, joined)
    linked = defaultdict(list)
    for table in tables:
        linked[group_of[table[0].who]].append(table)
    return list(linked.values())
