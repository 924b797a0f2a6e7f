"""What each night adds to a season's standings, so that a member can check the sum."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from tournaments.standings.ranking.order import PLACES, Method
from tournaments.standings.ranking.sums import Contestant, Sums


class NightCount(NamedTuple):
    """One player's figures, with an item for each tournament shown."""

    worths: list[float | None]
    """Each item is what a tournament is worth to the player, or None if they missed it."""
    counted: list[bool]
    scores: list[float]
    """Each item is the player's score in the season once that tournament had been played."""


def count_nights(
    nights: Mapping[int, Sums],
    shown: Sequence[int],
    score: float,
    method: Method,
    best_of: int | None,
    absences: Mapping[int, float],
) -> NightCount:
    """Return what each tournament in `shown` added to one player's season.

    `nights` holds the player's sums by tournament, `score` is their score in the standings, and `absences`
    holds the points for missing each tournament. With `best_of`, `nights` and `absences` must cover the whole
    season.
    """
    if best_of:
        nights = {each: night for each, night in nights.items() if night.sittings}
    missed = {each: points for each, points in absences.items() if each not in nights}

    def worth(night: Sums) -> float:
        return method.worth(night) if best_of or not method.by_placing else night.placing_points

    def best_without(later: Sequence[int]) -> float:
        attended = [night for each, night in nights.items() if each not in later]
        points = [points for each, points in missed.items() if each not in later]
        return method.best_nights(Contestant(0), attended, best_of or 0, points).score or 0

    worths = [worth(nights[each]) if each in nights else None for each in shown]
    if best_of:
        counted = [list(nights)[index] for index in method.best_among(list(nights.values()), best_of)]
        made_up = sorted(missed, key=missed.__getitem__, reverse=method.sign > 0)[: best_of - len(counted)]
        scores = [best_without(shown[step + 1 :]) for step in range(len(shown))]
    else:
        counted, made_up = list(nights), list(missed)
        gains = [
            (own or 0) + (0 if method.by_placing else missed.get(each, 0))
            for each, own in zip(shown, worths, strict=True)
        ]
        scores = [score - sum(gains) + gained for gained in accumulate(gains)]
    if not method.by_placing:
        counted += [each for each in made_up if round(missed[each], PLACES)]
    return NightCount(
        worths=[each and round(each, PLACES) for each in worths],
        counted=[each in counted for each in shown],
        scores=[round(each, PLACES) for each in scores],
    )
