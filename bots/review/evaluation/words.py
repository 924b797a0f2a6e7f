"""Short descriptions of reviewed decisions."""

from collections.abc import Mapping, Sequence
from typing import Any

_VERBS = {
    "give": "Gave",
    "return": "Returned",
    "discard": "Discarded",
    "trump": "Named",
    "bid": "Bid",
    "meez": "Called",
    "play": "Played",
}

_DEALERS = ("as the dealer", "with the dealer on the left", "with the dealer on the right")


def describe_seat(seat: int, dealer: int, target: int) -> str:
    """Return a phrase such as "Target 8, as the dealer"."""
    return f"Target {target}, {_DEALERS[(dealer - seat) % 3]}"


def choice_text(choice: Sequence[str]) -> str:
    return " ".join(choice) or "nothing"


def describe_mistake(mistake: Mapping[str, Any]) -> str:
    """Return a phrase such as "Played KS to AS 4S, where 3S was best"."""
    verb, trick = _VERBS[mistake["type"]], mistake["position"]["trick"]
    if mistake["type"] == "play" and not trick:
        verb = "Led"
    to_trick = f" to {choice_text(trick)}" if trick else ""
    return f"{verb} {choice_text(mistake['choice'])}{to_trick}, where {choice_text(mistake['best'])} was best"
