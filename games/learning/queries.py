"""The presets and options, as the rules page and the API describe them."""

from dataclasses import dataclass
from typing import Any

from games.rules.options import OPTIONS, Choice
from games.rules.presets import PRESETS
from games.rules.ruleset import Rules, resolve


@dataclass(frozen=True)
class DescribedPreset:
    name: str
    description: str
    rules: Rules


@dataclass(frozen=True)
class DescribedOption:
    name: str
    description: str
    schema: dict[str, Any]
    values: dict[str, str]


def list_presets() -> list[DescribedPreset]:
    return [DescribedPreset(name, each.summary, resolve({"preset": name})) for name, each in PRESETS.items()]


def list_options() -> list[DescribedOption]:
    return [
        DescribedOption(name, each.summary, each.schema(), each.meanings if isinstance(each, Choice) else {})
        for name, each in OPTIONS.items()
    ]
