"""The score pad, on which one match played with real cards is written down."""

from dataclasses import dataclass
from typing import Any

from games.rules.cards import CONTRACTS, SEATS, contract_name
from games.rules.ruleset import Rules


@dataclass(frozen=True)
class Pad:
    """What games/parts/pad.html shows. Saving sends the whole match to `route` by PUT."""

    route: str
    rules: dict[str, Any]
    names: list[str]
    scorecard: dict[str, Any]
    revision: int
    writable: bool

    @property
    def rows(self) -> list[dict[str, Any] | None]:
        """The rounds written so far, then a blank for each that could follow."""
        written = self.scorecard["rounds"]
        return [*written, *[None] * (Rules.restore(self.rules).round_limit - len(written))]

    @property
    def totals_only(self) -> bool:
        return len(self.names) > len(SEATS) or bool(
            self.scorecard["finished"] and not self.scorecard["rounds"]
        )

    @property
    def contracts(self) -> list[tuple[str, str]]:
        return [(contract, contract_name(contract)) for contract in CONTRACTS]
