"""Which types of decision a rule set puts to a bot."""

from games.rules.ruleset import Rules

ALWAYS_ASKED = ("discard", "trump", "play")


def decisions_asked(rules: Rules) -> set[str]:
    """Return the types of decision that a match under these rules can ask for."""
    exchanges = rules.exchange != "none" and rules.round_limit > 1
    optional = {
        "give": exchanges,
        "return": exchanges and rules.exchange != "highest",
        "bid": rules.bidding,
        "meez": rules.meez,
    }
    return {*ALWAYS_ASKED, *(name for name, is_asked in optional.items() if is_asked)}
