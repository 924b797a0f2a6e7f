"""Which scores can be added together, and which way they run."""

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


def worse(first: float, second: float, *, sign: int) -> float:
    """Return the worse of two scores. `sign` is -1 where the lowest wins."""
    return min(first, second) if sign > 0 else max(first, second)


def unplayed_points(average: float, *, sign: int) -> float:
    """Return what play that was missed counts as: 0, or the others' average where 0 would beat that."""
    return worse(0, average, sign=sign)
