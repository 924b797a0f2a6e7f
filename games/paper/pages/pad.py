"""The score pad, on which one match played with real cards is written down."""

from dataclasses import dataclass

from games.paper.scorecards import ScorecardDocument, ScoredRound
from games.rules.cards import CONTRACTS, SEATS, contract_name
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard


@dataclass(frozen=True)
class Pad:
    """A score pad, for paper/parts/pad.html. Saving sends the whole match to `route` by PUT."""

    route: str
    rules: Rules
    names: list[str]
    scorecard: ScorecardDocument
    revision: int
    writable: bool

    @property
    def rows(self) -> list[ScoredRound | None]:
        """Return the rounds written so far, then None for each that could follow."""
        written: list[ScoredRound] = [
            {**row, "odd_targets": self._odd_targets(row)} for row in self.scorecard["rounds"]
        ]
        return [*written, *[None] * (self.rules.round_limit - len(written))]

    def _odd_targets(self, row: ScoredRound) -> list[int]:
        """Return a round's targets if it was dealt out of turn, or else an empty list.

        The pad sends these targets back with any correction.
        """
        rules = self.rules
        due = Scorecard(rules, self.scorecard["first_dealer"] + row["round"] - 1).targets(row["trump"])
        called = any(row["meez"] or ())  # A call of meez hides the caller's target.
        held = Scorecard(rules, row["dealer"]).targets(row["trump"]) if called else row["targets"]
        return [] if rules.bidding or held == due else held

    @property
    def totals_only(self) -> bool:
        return len(self.names) > len(SEATS) or bool(
            self.scorecard["finished"] and not self.scorecard["rounds"]
        )

    @property
    def contracts(self) -> list[tuple[str, str]]:
        return [(contract, contract_name(contract)) for contract in CONTRACTS]
