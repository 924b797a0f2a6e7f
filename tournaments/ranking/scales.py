"""Which scores can be added together."""

from games.rules.ruleset import Rules

SCALES = {
    "difference": "tricks minus a fixed target",
    "bid-difference": "tricks minus a bid",
    "made-bid": "made bids",
    "penalty": "penalty points, where lowest wins",
}
DEFAULT_SCALE = "difference"


def scale_of(rules: Rules) -> str:
    """Against fixed targets a table's scores sum to zero; against bids they do not."""
    return "bid-difference" if rules.scoring == "difference" and rules.bidding else rules.scoring
