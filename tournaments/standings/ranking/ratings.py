"""Ratings in points per round against two copies of one bot, the anchor, fitted by least squares.

A seat is expected to score its own rating less the mean of its opponents'. The gap between two seats of a
match is then 1.5 times the gap between their ratings, whoever the third is, so sums over pairs are enough.

Faults stay out of the fit, and come off their own bot's rating afterwards. Otherwise, whoever met a bot on
its bad day would seem to have beaten the bot as it usually plays.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from tournaments.standings.ranking.intervals import Estimate, Moments, student_t
from tournaments.standings.ranking.matrices import dot, inverse_root
from tournaments.standings.ranking.sums import Contestant, Line

Pair = tuple[Contestant, Contestant]

GAP_PER_RATING = 1.5
FREE_GAPS = 2 / 3
"""Of a match's three gaps, any two fix the third."""


def meetings(lines: Iterable[Line], *, sign: int) -> dict[Pair, Moments]:
    """Return, for each pair that shared a table, how far the first outscored the second, in rating units."""
    tables = defaultdict(list)
    for line in lines:
        worth = (line.adjusted - line.fault_points) / GAP_PER_RATING
        tables[line.table].append((Contestant(line.player, line.version), sign * worth, line.rounds))
    pairs: defaultdict[Pair, Moments] = defaultdict(Moments)
    for seats in tables.values():
        for (first, its_worth, rounds), (second, other_worth, _) in combinations(sorted(seats), 2):
            pairs[first, second].add(its_worth - other_worth, rounds)
    return dict(pairs)


class Ratings:
    """The fitted ratings. A bot has one only if a chain of matches links it to the anchor."""

    def __init__(
        self, pairs: Mapping[Pair, Moments], anchor: Contestant, faults: Mapping[Contestant, Moments]
    ) -> None:
        linked = _linked_to(anchor, pairs)
        pairs = {pair: moments for pair, moments in pairs.items() if pair[0] in linked}
        rated = sorted(linked - {anchor})
        matrix, scores = _normal_equations(rated, pairs)
        self._columns = dict(zip(rated, inverse_root(matrix), strict=True)) | {anchor: [0.0] * len(rated)}
        whitened = [dot(row, scores) for row in zip(*(self._columns[who] for who in rated), strict=True)]
        self.values = {who: dot(column, whitened) for who, column in self._columns.items()}
        self._anchor = anchor
        self._spreads = self._measure_spreads(pairs)
        self._fault_margins: dict[Contestant, float] = {}
        for who in rated:
            if cost := faults.get(who, Moments()).per_round():
                self.values[who] -= cost.value
                self._fault_margins[who] = cost.margin or 0

    def rating(self, who: Contestant) -> Estimate | None:
        if who == self._anchor:
            return Estimate(0, 0)
        return self.gap(who, self._anchor) if who in self.values else None

    def gap(self, first: Contestant, second: Contestant) -> Estimate:
        value = self.values[first] - self.values[second]
        spreads = [self._spreads.get(who, math.inf) for who in (first, second) if who != self._anchor]
        if math.inf in spreads:
            return Estimate(value, None)
        of_play = max(spreads) * math.dist(self._columns[first], self._columns[second])
        of_faults = (self._fault_margins.get(who, 0) for who in (first, second))
        return Estimate(value, math.hypot(of_play, *of_faults))

    def _measure_spreads(self, pairs: Mapping[Pair, Moments]) -> dict[Contestant, float]:
        """Return each bot's scatter about the fit, as the 95% margin that a single round would have."""
        free = FREE_GAPS * sum(moments.matches for moments in pairs.values())
        unfitted = 1 - (len(self.values) - 1) / free if free else 0
        errors: defaultdict[Contestant, float] = defaultdict(float)
        played: defaultdict[Contestant, Moments] = defaultdict(Moments)
        for (first, second), moments in pairs.items():
            for who in (first, second):
                errors[who] += moments.squared_error(self.values[first] - self.values[second])
                played[who] += moments
        return {
            who: student_t(degrees) * math.sqrt(errors[who] / moments.rounds / unfitted / FREE_GAPS)
            for who, moments in played.items()
            if (degrees := min(round(moments.matches * FREE_GAPS * unfitted), moments.matches // 2 - 1)) > 0
        }


def _linked_to(anchor: Contestant, pairs: Iterable[Pair]) -> set[Contestant]:
    met = defaultdict(set)
    for first, second in pairs:
        met[first].add(second)
        met[second].add(first)
    linked, fresh = set(), {anchor}
    while fresh:
        linked |= fresh
        fresh = {other for who in fresh for other in met[who]} - linked
    return linked


def _normal_equations(
    rated: Sequence[Contestant], pairs: Mapping[Pair, Moments]
) -> tuple[list[list[float]], list[float]]:
    index = {who: number for number, who in enumerate(rated)}
    matrix, scores = [[0.0] * len(rated) for _ in rated], [0.0] * len(rated)
    for (first, second), moments in pairs.items():
        for who, other, sign in ((first, second, 1), (second, first, -1)):
            if who in index:
                matrix[index[who]][index[who]] += moments.rounds
                scores[index[who]] += sign * moments.points
                if other in index:
                    matrix[index[who]][index[other]] -= moments.rounds
    return matrix, scores
