"""This module estimates how long a night takes. Its figures are allowances for planning, not measurements."""

from games.rules.ruleset import Rules

MINUTES_A_ROUND = 6
MINUTES_TO_CHANGE_TABLES = 6
USUAL_ROUNDS = 9
"""The rounds assumed for a match that has no fixed length."""
USUAL_SITTINGS = 2


def minutes_for(rules: Rules, sittings: int) -> int:
    return sittings * ((rules.rounds or USUAL_ROUNDS) * MINUTES_A_ROUND + MINUTES_TO_CHANGE_TABLES)
