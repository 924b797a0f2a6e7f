"""This module estimates how long a night takes. Its figures are allowances for planning, not measurements."""

from games.rules.ruleset import Rules

MINUTES_A_ROUND = 6
MINUTES_TO_CHANGE_TABLES = 6
USUAL_ROUNDS = 9
"""A match that ends on a condition is allowed this many rounds too."""
USUAL_SITTINGS = 2


def minutes_for(rules: Rules, sittings: int) -> int:
    return sittings * ((rules.rounds or USUAL_ROUNDS) * MINUTES_A_ROUND + MINUTES_TO_CHANGE_TABLES)
