"""A reviewed decision, in the few words that a bot's author needs."""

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


def spelt(choice: Sequence[str]) -> str:
    return " ".join(choice) or "nothing"


def deed(mistake: Mapping[str, Any]) -> str:
    """Such as "Played KS to AS 4S, where 3S was best"."""
    verb, trick = _VERBS[mistake["type"]], mistake["position"]["trick"]
    if mistake["type"] == "play" and not trick:
        verb = "Led"
    to_trick = f" to {spelt(trick)}" if trick else ""
    return f"{verb} {spelt(mistake['choice'])}{to_trick}, where {spelt(mistake['best'])} was best"
