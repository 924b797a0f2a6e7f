"""Putting contestants in order: by a score, then by tie-breaks, sharing a rank where all are level."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant, Sums
from tournaments.standings.ranking.unplayed import rate_over_all

PLACES = 6
"""Two values that agree to this many decimal places are a tie."""

HeadToHead = Callable[[Sequence[int]], Mapping[int, int]]
"""Returns, for each player given, their wins less their losses against the others at shared tables."""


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
    score: float | None
    """The figure that is ranked. `Method.order` sets it to None for anyone who has played nothing."""
    rank: int | None = None
    tie_breaks: dict[str, float] = field(default_factory=dict)
    withdrawn: bool = False
    """The bot left an arena. It gets no rank, since otherwise a leader could win by quitting."""
    estimate: Estimate | None = None
    """The points a round, where they are not simply worked out from the sums."""


@dataclass(frozen=True)
class Method:
    sign: int
    """This is -1 where the lowest points win."""
    by_placing: bool
    tie_breaks: Sequence[str] = ()
    minimum_attendance: int = 0
    adjusted: bool = False
    """Scores are adjusted points a round."""
    as_recorded: bool = False
    """Ignore missed play, as releases 0.1 and 0.2 did, in order to confirm their results."""

    def standing(self, who: Contestant, sums: Sums) -> Standing:
        return Standing(who, sums, sums.placing_points if self.by_placing else sums.total)

    def best_nights(
        self, who: Contestant, nights: Sequence[Sums], count: int, absences: Iterable[float] = ()
    ) -> Standing:
        """Return a season's standing that counts only the best `count` nights.

        `absences` are the points for each night that was missed. They fill the gap if fewer than `count`
        nights were played.
        """
        counted = [nights[index] for index in self.best_among(nights, count)]
        dropped = Sums(
            tournaments=sum(night.tournaments for night in nights)
            - sum(each.tournaments for each in counted),
            missed_points=sum(sorted(absences, reverse=self.sign > 0)[: count - len(counted)]),
        )
        sums = sum(counted, dropped)
        return Standing(who, sums, sum(map(self.worth, counted)) if self.by_placing else sums.total)

    def best_among(self, nights: Sequence[Sums], count: int) -> list[int]:
        """Return the indexes of the nights that count. A tie goes to the earlier night."""
        merits = {
            index: (self._score_sign * self.worth(night), self.sign * night.total)
            for index, night in enumerate(nights)
            if night.sittings
        }
        return sorted(merits, key=merits.__getitem__, reverse=True)[:count]

    def worth(self, night: Sums) -> float:
        """Return a night's total or, when ranking by placing, its mean placing points over all sittings."""
        sittings = max(night.sittings + night.missed, 1)
        return night.placing_points / sittings if self.by_placing else night.total

    def order(self, standings: Iterable[Standing], head_to_head: HeadToHead) -> list[Standing]:
        """Return the standings best first, with their ranks and tie-break values filled in.

        Tied players keep the order given. Anyone who has played nothing comes last, with no rank or score.
        """
        field = list(standings)
        for each in field:
            each.score = each.score if self.as_recorded or _has_played(each.sums) else None
        groups = _split(
            field,
            lambda each: (
                self._qualifies(each),
                each.score is not None and each.sums.sittings > 0,
                self._score_sign * _rounded(each.score or 0),
            ),
        )
        per_round = self._points_per_round(field)
        for name in self.tie_breaks:
            groups = [
                part for group in groups for part in self._break_tie(group, name, head_to_head, per_round)
            ]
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
        attended = standing.sums.tournaments >= self.minimum_attendance
        return standing.score is not None and attended and not standing.withdrawn

    def _points_per_round(self, field: Sequence[Standing]) -> dict[Contestant, float]:
        """Return each contestant's points and penalties per round, allowing for the sittings not played."""
        sums = {each.who: each.sums for each in field if each.sums.rounds}
        own = {who: (each.points + each.penalties) / each.rounds for who, each in sums.items()}
        if self.as_recorded or not sums:
            return own
        average = sum(each.points for each in sums.values()) / sum(each.rounds for each in sums.values())
        most = max(each.sittings + each.missed for each in sums.values())
        return {
            each.who: rate_over_all(
                own.get(each.who, average), each.sums.played / most, average, sign=self.sign
            )
            for each in field
            if each.sums.matches
        }

    def _break_tie(
        self,
        level: list[Standing],
        name: str,
        head_to_head: HeadToHead,
        per_round: Mapping[Contestant, float],
    ) -> list[list[Standing]]:
        contested = name == TieBreak.HEAD_TO_HEAD and len(level) > 1
        margins = head_to_head([each.who.player for each in level]) if contested else {}
        for each in level:
            sums = each.sums
            values: dict[str, float] = {
                TieBreak.TOTAL: sums.total,
                TieBreak.PLACING_POINTS: sums.placing_points,
                TieBreak.WINS: sums.wins,
                TieBreak.POINTS_PER_ROUND: per_round.get(each.who, 0),
                TieBreak.HEAD_TO_HEAD: margins.get(each.who.player, 0),
            }
            each.tie_breaks[name] = _rounded(values[name])
        # More is better, except for the tie-breaks that count points under rules where the lowest win.
        sign = self.sign if name in (TieBreak.TOTAL, TieBreak.POINTS_PER_ROUND) else 1
        return _split(level, lambda each: (sign * each.tie_breaks[name],))


def finalists_first(ordered: Sequence[Standing], scores: Mapping[int, float]) -> list[Standing]:
    """Put the finalists first, by their `scores` in the final. Everyone else keeps their order."""

    def merit(each: Standing) -> tuple[float, ...]:
        return (each.who.player in scores, scores.get(each.who.player, 0), -(each.rank or math.inf))

    reordered: list[Standing] = []
    for group in _split(list(ordered), merit):
        for each in group:
            each.rank = len(reordered) + 1 if each.rank or each.who.player in scores else None
        reordered += group
    return reordered


def in_kept_order(ordered: Sequence[Standing], ranks: Mapping[int, int]) -> list[Standing]:
    """Put the standings in the order of these ranks, which are by player. Anyone else follows, unranked."""
    reordered: list[Standing] = []
    for group in _split(list(ordered), lambda each: (-ranks.get(each.who.player, math.inf),)):
        for each in group:
            each.rank = len(reordered) + 1 if each.who.player in ranks else None
        reordered += group
    return reordered


def _has_played(sums: Sums) -> bool:
    """Return whether the contestant has sat at a table. A season does not count an arena that a bot left."""
    return sums.matches > 0 and sums.tournaments > 0


def _rounded(value: float) -> float:
    return round(value, PLACES)


def _split(standings: list[Standing], key: Callable[[Standing], tuple[float, ...]]) -> list[list[Standing]]:
    return [list(group) for _, group in groupby(sorted(standings, key=key, reverse=True), key)]
