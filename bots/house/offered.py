"""Keeps a house bot to the options offered, even under a rule that its strategy knows nothing of."""

from collections.abc import Mapping
from typing import Any

from games.rules.cards import RANK


def is_offered(choice: list[str], decision: Mapping[str, Any]) -> bool:
    return decision["min"] <= len(choice) <= decision["max"] and set(choice).issubset(decision["options"])


def nearest_offered(wanted: list[str], decision: Mapping[str, Any]) -> list[str]:
    """Return `wanted`, with anything not on offer replaced by the closest bid or by the lowest cards."""
    if is_offered(wanted, decision):
        return wanted
    kept = [item for item in wanted if item in decision["options"]]
    others = [option for option in decision["options"] if option not in kept]
    if decision["type"] == "bid":
        others.sort(key=lambda bid: abs(int(bid) - int(wanted[0])))
    else:
        others.sort(key=lambda option: RANK.get(option, 0))
    return (kept + others)[: max(decision["min"], min(len(wanted), decision["max"]))]
