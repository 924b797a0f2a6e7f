"""Turning targets and tricks into points."""

from collections.abc import Sequence

from games.rules.cards import MISERE
from games.rules.ruleset import Rules

OVERTRICK_PENALTY = 3


def score(rules: Rules, target: int, tricks: int, trump: str | None = None) -> int:
    over = tricks - target
    if trump == MISERE:
        return -over
    if rules.scoring == "penalty":
        return OVERTRICK_PENALTY * over if over > 0 else -over
    if rules.scoring == "made-bid" and over >= 0:
        return target
    return over


def score_round(rules: Rules, targets: Sequence[int], tricks: Sequence[int], trump: str | None) -> list[int]:
    return [score(rules, target, taken, trump) for target, taken in zip(targets, tricks, strict=True)]


def worst_score(rules: Rules, target: int, trump: str | None) -> int:
    """Return the worst score that a seat could have had in a round, whatever it bid, called or played."""
    targets = (0, rules.hand_size) if rules.bidding else (0, target) if rules.meez else (target,)
    scores = (score(rules, aim, tricks, trump) for aim in targets for tricks in (0, rules.hand_size))
    return min(scores, key=lambda points: rules.sign * points)
