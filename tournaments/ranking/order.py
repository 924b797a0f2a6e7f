"""Putting contestants in order: by a score, then by tie-breaks, sharing a rank where all are level."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from tournaments.ranking.intervals import Estimate
from tournaments.ranking.sums import Contestant, Sums

PLACES = 6
"""Values that agree to so many decimal places are level."""

HeadToHead = Callable[[Sequence[int]], Mapping[int, int]]
"""For each of these players, the tables at which they beat one of the others, less those they lost."""


class TieBreak(StrEnum):
    TOTAL = "total"
    PLACING_POINTS = "placing_points"
    WINS = "wins"
    POINTS_PER_ROUND = "points_per_round"
    HEAD_TO_HEAD = "head_to_head"


@dataclass
class Standing:
    who: Contestant
    sums: Sums
    score: float
    """What the ranking goes by, as it is shown."""
    rank: int | None = None
    tie_breaks: dict[str, float] = field(default_factory=dict)
    withdrawn: bool = False
    """It left an arena, so it gets no rank, or whoever was ahead would do well to stop."""
    estimate: Estimate | None = None
    """Of points a round, where it is not the one that follows from the sums."""


@dataclass(frozen=True)
class Method:
    sign: int
    """-1 where the lowest points win."""
    by_placing: bool
    tie_breaks: Sequence[str] = ()
    minimum_attendance: int = 0
    adjusted: bool = False
    """Scores are adjusted points a round."""

    def standing(self, who: Contestant, sums: Sums) -> Standing:
        return Standing(who, sums, sums.placing_points if self.by_placing else sums.total)

    def best_nights(self, who: Contestant, nights: Sequence[Sums], count: int) -> Standing:
        """A season's standing that counts only the best nights."""
        counted = [nights[index] for index in self.best_among(nights, count)]
        dropped = Sums(tournaments=sum(night.sittings > 0 for night in nights) - len(counted))
        return Standing(who, sum(counted, dropped), sum(map(self.worth, counted)))

    def best_among(self, nights: Sequence[Sums], count: int) -> list[int]:
        """The indexes of the nights that count. Of two that are level, the earlier does."""
        merits = {
            index: (self._score_sign * self.worth(night), self.sign * night.total)
            for index, night in enumerate(nights)
            if night.sittings
        }
        return sorted(merits, key=merits.__getitem__, reverse=True)[:count]

    def worth(self, night: Sums) -> float:
        """What a night is compared by. By placing it is the mean, since nights differ in length."""
        return night.placing_points / max(night.sittings, 1) if self.by_placing else night.total

    def order(self, standings: Iterable[Standing], head_to_head: HeadToHead) -> list[Standing]:
        """Best first, with ranks and tie-break values filled in. Level players keep the order given.

        Whoever has yet to play comes last, or an absence would beat a loss.
        """
        groups = _split(
            list(standings),
            lambda each: (
                self._qualifies(each),
                each.sums.sittings > 0,
                self._score_sign * _level(each.score),
            ),
        )
        for name in self.tie_breaks:
            groups = [part for group in groups for part in self._break_tie(group, name, head_to_head)]
        ordered: list[Standing] = []
        for group in groups:
            for each in group:
                each.rank = len(ordered) + 1 if self._qualifies(each) else None
            ordered += group
        return ordered

    @property
    def _score_sign(self) -> int:
        return 1 if self.by_placing else self.sign

    def _qualifies(self, standing: Standing) -> bool:
        return not standing.withdrawn and standing.sums.tournaments >= self.minimum_attendance

    def _break_tie(self, level: list[Standing], name: str, head_to_head: HeadToHead) -> list[list[Standing]]:
        contested = name == TieBreak.HEAD_TO_HEAD and len(level) > 1
        margins = head_to_head([each.who.player for each in level]) if contested else {}
        for each in level:
            sums = each.sums
            values: dict[str, float] = {
                TieBreak.TOTAL: sums.total,
                TieBreak.PLACING_POINTS: sums.placing_points,
                TieBreak.WINS: sums.wins,
                TieBreak.POINTS_PER_ROUND: (sums.points + sums.penalties) / sums.rounds if sums.rounds else 0,
                TieBreak.HEAD_TO_HEAD: margins.get(each.who.player, 0),
            }
            each.tie_breaks[name] = _level(values[name])
        sign = self.sign if name in (TieBreak.TOTAL, TieBreak.POINTS_PER_ROUND) else 1
        return _split(level, lambda each: (sign * each.tie_breaks[name],))


def finalists_first(ordered: Sequence[Standing], scores: Mapping[int, int]) -> list[Standing]:
    """Rank by these scores, which only finalists have, and then as before."""

    def merit(each: Standing) -> tuple[float, ...]:
        return (each.who.player in scores, scores.get(each.who.player, 0), -(each.rank or math.inf))

    reordered: list[Standing] = []
    for group in _split(list(ordered), merit):
        for each in group:
            each.rank = len(reordered) + 1 if each.rank or each.who.player in scores else None
        reordered += group
    return reordered


def _level(value: float) -> float:
    return round(value, PLACES)


def _split(standings: list[Standing], key: Callable[[Standing], tuple[float, ...]]) -> list[list[Standing]]:
    return [list(group) for _, group in groupby(sorted(standings, key=key, reverse=True), key)]
