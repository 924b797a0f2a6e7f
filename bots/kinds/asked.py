"""This module works out which types of decision a set of rules can ask a bot to make."""

from games.rules.ruleset import Rules

ALWAYS_ASKED = ("discard", "trump", "play")
"""The decisions that every bot must answer to pass its check."""


def decisions_asked(rules: Rules) -> set[str]:
    """Return the types of decision that a match under these rules can ask for."""
    exchanges = rules.exchange != "none" and rules.round_limit > 1
    asked = {
        "discard": rules.kitty_size > 0,
        "trump": True,
        "play": True,
        "give": exchanges and rules.exchange != "pull",
        "return": exchanges and rules.exchange != "highest",
        "bid": rules.bidding,
        "meez": rules.meez,
    }
    return {name for name, is_asked in asked.items() if is_asked}
