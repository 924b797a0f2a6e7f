"""What every day's deal has in common, and how a house bot does at it."""

import math
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from games.rules import dealing
from games.rules.game import Position
from games.rules.ruleset import resolve
from games.rules.scoring import worst_score

ROUNDS = 3
RULES = resolve({"preset": "standard", "rounds": ROUNDS})
OPPONENT = "house-heuristic"
SEAT = 0
WORST_SCORE = sum(worst_score(RULES, target, None) for target in RULES.position_targets)


def today() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone())


def end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time.min, timezone.get_default_timezone())


def playout(handle: str, seed: str) -> tuple[Position, list[str], float]:
    """Return the arguments with which `play_rounds` plays the deal with this bot in the players' seat."""
    return Position(RULES, seed, dealing.first_dealer(seed)), [handle, OPPONENT, OPPONENT], math.inf
