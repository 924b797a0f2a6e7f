"""This module chooses which mistakes to show, so that they reflect where the points were lost."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from bots.review.evaluation.match import Decision

T = TypeVar("T")
_LEAST_SHARE = 0.001


def worst_of_each_kind(mistakes: Iterable[T], count: int, decision_of: Callable[[T], Decision]) -> list[T]:
    """Return up to `count` mistakes of each type of decision, the costliest first."""
    return [each for each, rank in _ranked(mistakes, decision_of) if rank < count]


def in_proportion(
    mistakes: Iterable[T], by_kind: Mapping[str, float], decision_of: Callable[[T], Decision]
) -> list[T]:
    """Order mistakes so that, however many are taken, each type has its share of the points lost.

    Ordered by cost alone, the first would all be discards. Those mistakes are few and costly, while card play
    loses more in total.
    """

    def claim(ranked: tuple[T, int]) -> float:
        mistake, rank = ranked
        return max(by_kind.get(decision_of(mistake)["type"], 0), _LEAST_SHARE) / (2 * rank + 1)

    return [each for each, _ in sorted(_ranked(mistakes, decision_of), key=claim, reverse=True)]


def _ranked(mistakes: Iterable[T], decision_of: Callable[[T], Decision]) -> Iterator[tuple[T, int]]:
    """Yield the mistakes, the costliest first, each with the number of costlier mistakes of its type."""
    seen: Counter[str] = Counter()
    for mistake in sorted(mistakes, key=lambda each: -(decision_of(each)["loss"] or 0)):
        kind = decision_of(mistake)["type"]
        yield mistake, seen[kind]
        seen[kind] += 1
