"""This module fits ratings by least squares.

A rating is points per round against two copies of one bot, the anchor. A seat is expected to score its own
rating less the mean of its opponents' ratings. Its lead over the table's average score is then 1.5 times its
rating's lead over the table's average rating, whoever the opponents are.

Faults stay out of the fit, and come off their own bot's rating afterwards. Otherwise, whoever met a bot on
its bad day would seem to have beaten the bot as it usually plays.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tournaments.standings.ranking.intervals import Estimate, Moments, student_t
from tournaments.standings.ranking.sums import Contestant

_LEAD_PER_RATING = 1.5
_BORROWED_DEGREES = 6
"""Each version's scatter starts from this many degrees of freedom of the whole field's scatter.

A few results may agree by chance.
"""
_LEAST_VARIANCE = 1e-4
_TINY = 1e-9


class Sample(NamedTuple):
    """A sample holds what three seats scored over one trio's matches.

    Higher is better, and the anchor may hold two of the seats.
    """

    lineup: Sequence[Contestant]
    points: Sequence[float]
    fault_costs: Sequence[float]
    rounds: int
    duplicate: bool = True


def fit(samples: Sequence[Sample], anchor: Contestant) -> dict[Contestant, Estimate]:
    """Return the rating of every version that a chain of samples links to the anchor."""
    linked = _linked_to(anchor, samples)
    ratings = {anchor: Estimate(0, 0)}
    # Fresh deals scatter far more than duplicate ones. No version but the anchor plays both.
    for duplicate in (True, False):
        if alike := [each for each in samples if each.duplicate == duplicate and each.lineup[0] in linked]:
            ratings |= _fit_play(alike, anchor)
    at_fault = {who for each in samples if any(each.fault_costs) for who in each.lineup}
    faults: defaultdict[Contestant, Moments] = defaultdict(Moments)
    for sample in samples:
        if not at_fault.isdisjoint(sample.lineup):
            for who, cost in zip(sample.lineup, sample.fault_costs, strict=True):
                faults[who].add(cost, sample.rounds)
    for who, rating in ratings.items():
        if who in at_fault and (lost := faults[who].per_round()) and lost.value:
            ratings[who] = difference(rating, lost)
    return ratings


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Return `first` less `second`.

    The margin is on the safe side, since two ratings tend to err in the same direction.
    """
    if first.margin is None or second.margin is None:
        return Estimate(first.value - second.value, None)
    return Estimate(first.value - second.value, math.hypot(first.margin, second.margin))


def is_clearly_above(first: Estimate, second: Estimate) -> bool:
    lead = difference(first, second)
    return lead.margin is not None and lead.value > lead.margin


def _fit_play(samples: Sequence[Sample], anchor: Contestant) -> dict[Contestant, Estimate]:
    """Fit twice: once to learn how much each version scatters, and again with noisy tables weighed less."""
    import numpy as np  # Import numpy here, because most processes never need it.

    from tournaments.ladder.rating.equations import Equations

    rated = sorted({who for sample in samples for who in sample.lineup} - {anchor})
    index = {who: number for number, who in enumerate([anchor, *rated])}
    seats = np.array([[index[who] for who in sample.lineup] for sample in samples])
    size, centring = len(index), np.eye(3) - 1 / 3
    # Where the anchor holds two seats, only their mean score says anything about the third seat.
    same = seats[:, :, None] == seats[:, None, :]
    merging = same / same.sum(axis=2, keepdims=True)
    scores = np.array([sample.points for sample in samples]) / [[sample.rounds] for sample in samples]
    leads = np.einsum("tij,tj->ti", merging, scores) @ centring / _LEAD_PER_RATING
    free = np.einsum("tii->t", merging) - 1
    has_own_scatter = seats > 0

    weights, scatter, degrees = np.ones(len(samples)), np.ones(size), np.zeros(size)
    for is_first_pass in (True, False):
        equations = Equations(seats, weights, size)
        values = equations.solve(np.bincount(seats.ravel(), (weights[:, None] * leads).ravel(), size))
        variances, fitted = equations.uncertainty(values)
        if is_first_pass:
            errors = ((leads - values[seats] @ centring) ** 2).sum(axis=1)
            unfitted = free - fitted
            of_field = errors.sum() / max(unfitted.sum(), _TINY)
            degrees += np.bincount(seats.ravel(), unfitted.repeat(3), size)
            own = np.bincount(seats.ravel(), errors.repeat(3), size)
            scatter = (own + _BORROWED_DEGREES * of_field) / (degrees + _BORROWED_DEGREES)
            at_tables = (scatter[seats] * has_own_scatter).sum(axis=1) / has_own_scatter.sum(axis=1)
            weights = 1 / np.maximum(at_tables, _LEAST_VARIANCE)
            borrowed = np.minimum(_BORROWED_DEGREES, unfitted.sum() - degrees)

    def margin(number: int) -> float | None:
        if round(degrees[number]) < 1:
            return None
        return student_t(round(degrees[number] + borrowed[number])) * math.sqrt(variances[number])

    return {who: Estimate(float(values[index[who]]), margin(index[who])) for who in rated}


def _linked_to(anchor: Contestant, samples: Sequence[Sample]) -> set[Contestant]:
    met: defaultdict[Contestant, set[Contestant]] = defaultdict(set)
    for sample in samples:
        for who in sample.lineup:
            met[who].update(sample.lineup)
    linked, fresh = set(), {anchor}
    while fresh:
        linked |= fresh
        fresh = {other for who in fresh for other in met[who]} - linked
    return linked
