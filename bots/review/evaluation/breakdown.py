"""This module averages points lost per round: overall, by kind of decision and by target."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import TypedDict

from bots.review.evaluation.match import RoundLoss, SeatSummary
from bots.review.evaluation.values import round_points
from games.rules.decisions import DECISION_TYPES

KIND_NAMES = {
    "give": "Gifts",
    "return": "Returns",
    "discard": "Discards",
    "trump": "Trumps",
    "bid": "Bids",
    "meez": "Meez",
    "play": "Card play",
}
_FEWEST_ROUNDS_FOR_A_MARGIN = 9


class TargetLoss(TypedDict):
    rounds: int
    points_lost_per_round: float


class Breakdown(TypedDict):
    points_lost_per_round: float | None
    """This is None if the stand-in made every move."""
    margin: float | None
    """Half the width of a 95% interval."""
    matches: int
    rounds: int
    judged: int
    mistakes: int
    unjudged: int
    by_kind: dict[str, float]
    """These add up to the points lost a round."""
    by_target: dict[str, TargetLoss]


def breakdown(seats: Sequence[SeatSummary]) -> Breakdown:
    """Return one player's figures, from the summaries of the seats that they held."""
    rounds = [played for seat in seats for played in seat["rounds"]]
    totals = [_total(played) for played in rounds]
    enough = len(rounds) >= _FEWEST_ROUNDS_FOR_A_MARGIN
    targets = sorted({played["target"] for played in rounds}, reverse=True)
    return Breakdown(
        points_lost_per_round=round_points(fmean(totals)) if rounds else None,
        margin=round_points(2 * stdev(totals) / sqrt(len(totals))) if enough else None,
        matches=len(seats),
        rounds=len(rounds),
        judged=sum(seat["judged"] for seat in seats),
        mistakes=sum(seat["mistakes"] for seat in seats),
        unjudged=sum(seat["unjudged"] for seat in seats),
        by_kind={
            kind: round_points(fmean(played["points_lost"].get(kind, 0) for played in rounds))
            for kind in DECISION_TYPES
            if any(kind in played["points_lost"] for played in rounds)
        },
        by_target={str(target): _with_target(rounds, target) for target in targets},
    )


def _with_target(rounds: list[RoundLoss], target: int) -> TargetLoss:
    totals = [_total(played) for played in rounds if played["target"] == target]
    return TargetLoss(rounds=len(totals), points_lost_per_round=round_points(fmean(totals)))


def _total(played: RoundLoss) -> float:
    return sum(played["points_lost"].values())
