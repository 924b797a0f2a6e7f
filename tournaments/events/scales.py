"""This module says which scores can be added together, and whether high or low scores win."""

from games.rules.ruleset import Rules

SCALES = {
    "difference": "tricks minus a fixed target",
    "bid-difference": "tricks minus a bid",
    "made-bid": "made bids",
    "penalty": "penalty points, where lowest wins",
}


def scale_of(rules: Rules) -> str:
    """Return the name of the scale on which these rules score.

    Bidding has its own scale, since a table's scores sum to zero against fixed targets but not against bids.
    """
    return "bid-difference" if rules.scoring == "difference" and rules.bidding else rules.scoring


def worse(first: float, second: float, *, sign: int) -> float:
    """Return the worse of two scores. `sign` is -1 where the lowest wins."""
    return min(first, second) if sign > 0 else max(first, second)


def unplayed_points(average: float, *, sign: int) -> float:
    """Return the points given for missed play: the worse of 0 and the other players' average."""
    return worse(0, average, sign=sign)
