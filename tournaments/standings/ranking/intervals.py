"""This module estimates points per round, with a 95% interval.

A match is one sample, since its rounds depend on each other.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from operator import add, neg
from statistics import NormalDist
from typing import Self

_Z = NormalDist().inv_cdf(0.975)
_ROUNDING = 1e-6
_EXACT_T = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706}


def student_t(degrees: int) -> float:
    """Return the 97.5th percentile of Student's t.

    The Cornish-Fisher series is used wherever it is good to 0.1%.
    """
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _EXACT_T.get(degrees) or sum(term / degrees**power for power, term in enumerate(terms))


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float | None
    """Half the width of the 95% interval; None while there is too little to tell."""

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.margin is None else (self.value - self.margin, self.value + self.margin)


def gap_between(first: Estimate, second: Estimate) -> Estimate:
    """Return the distance between two estimates, with its own margin.

    One seat's gain is another's loss, so errors are taken to be correlated as at a shared table: by -1/2.
    """
    gap = abs(first.value - second.value)
    if first.margin is None or second.margin is None:
        return Estimate(gap, None)
    return Estimate(gap, math.sqrt(first.margin**2 + second.margin**2 + first.margin * second.margin))


def too_close_to_call(first: Estimate, second: Estimate) -> bool:
    gap = gap_between(first, second)
    return gap.margin is None or gap.value <= gap.margin


class Additive:
    """This base gives `+` and unary `-` to a dataclass whose every field is a sum.

    An instance is false when all its fields are zero.
    """

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))

    def __neg__(self) -> Self:
        return type(self)(*map(neg, vars(self).values()))

    def __bool__(self) -> bool:
        return any(abs(value) > _ROUNDING for value in vars(self).values())


@dataclass
class Moments(Additive):
    """Sums over matches, from which a mean and its interval follow without the matches themselves."""

    matches: int = 0
    rounds: int = 0
    points: float = 0
    points_squared: float = 0
    points_by_rounds: float = 0
    rounds_squared: int = 0

    @classmethod
    def of(cls, matches: Iterable[tuple[float, int]]) -> Self:
        """Return the sums over matches given as (points, rounds)."""
        moments = cls()
        for points, rounds in matches:
            moments.add(points, rounds)
        return moments

    def add(self, points: float, rounds: int) -> None:
        self.matches += 1
        self.rounds += rounds
        self.points += points
        self.points_squared += points**2
        self.points_by_rounds += points * rounds
        self.rounds_squared += rounds**2

    def squared_error(self, per_round: float) -> float:
        """Return the sum over matches of the squared difference from scoring `per_round` in every round."""
        error = (
            self.points_squared - 2 * per_round * self.points_by_rounds + per_round**2 * self.rounds_squared
        )
        return max(error, 0)

    def per_round(self) -> Estimate | None:
        if not self.rounds:
            return None
        mean = self.points / self.rounds
        if self.matches < 2:
            return Estimate(mean, None)
        variance = self.squared_error(mean) * self.matches / (self.matches - 1) / self.rounds**2
        return Estimate(mean, student_t(self.matches - 1) * math.sqrt(variance))
