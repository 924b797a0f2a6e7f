"""Named rule sets. Stored matches rely on these values, so they never change."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    options: dict[str, Any]


_STANDARD: dict[str, Any] = {
    "targets": (8, 5, 3),
    "contracts": False,
    "exchange": "free",
    "kitty": "dealer",
    "kitty_order": "take-discard-trump",
    "meez": False,
    "scoring": "difference",
    "rounds": 9,
    "play_to": None,
    "winning_tricks": None,
    "max_rounds": None,
    "partnership": False,
    "revoke_points": 1,
}

_CLASSIC = _STANDARD | {"exchange": "highest", "kitty_order": "trump-discard-take"}

_PRESETS = (
    Preset("standard", "Nine rounds with a free exchange, as published by Jaques of London.", _STANDARD),
    Preset(
        "penalty",
        "Take exactly your target; the lowest total wins. After officialgamerules.org.",
        _STANDARD
        | {"exchange": "none", "kitty": "ranked", "kitty_order": "trump-discard-take", "scoring": "penalty"},
    ),
    Preset(
        "classic",
        "Forced returns, and 12 tricks in one round win the match. The form on Pagat and in most rooms.",
        _CLASSIC | {"rounds": None, "winning_tricks": 12},
    ),
    Preset(
        "nine-five-two",
        "The Canadian game: targets of 9, 5 and 2, played to +20.",
        _STANDARD
        | {
            "targets": (9, 5, 2),
            "exchange": "highest",
            "kitty_order": "trump-take-discard",
            "rounds": None,
            "play_to": 20,
        },
    ),
    Preset(
        "polish",
        "Eighteen rounds in which each player picks each of six contracts once.",
        _STANDARD
        | {
            "targets": (3, 8, 5),
            "contracts": True,
            "exchange": "highest-optional",
            "kitty": "chooser",
            "kitty_order": "trump-take-discard",
            "rounds": 18,
        },
    ),
    Preset(
        "three-two-five",
        "The Indian game: 30 cards, targets of 2, 5 and 3, and cards pulled unseen to pay for overtricks.",
        _STANDARD
        | {"pack": "short", "targets": (2, 5, 3), "exchange": "pull", "kitty": "none", "leader": "namer"},
    ),
    Preset(
        "turkish",
        "The Turkish game: the dealer leads, and you must beat the trick or trump it when you can.",
        _CLASSIC
        | {
            "forgive_every": 3,
            "leader": "dealer",
            "must_beat": "always",
            "must_trump": True,
            "must_undertrump": True,
        },
    ),
)

PRESETS = {preset.name: preset for preset in _PRESETS}
DEFAULT_PRESET = "standard"
