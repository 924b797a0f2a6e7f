"""Totals, dealers, debts and winners, worked out from results alone. Paper matches use it too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from games.rules.cards import CONTRACTS, MISERE, SEATS, SUITS, leftwards
from games.rules.errors import ScoreError
from games.rules.ruleset import Rules
from games.rules.scoring import score_round


@dataclass(frozen=True)
class RoundResult:
    dealer: int
    trump: str | None
    targets: list[int]
    """Each seat's target, after any bid or call."""
    tricks_won: list[int]
    scores: list[int]

    def document(self, number: int) -> dict[str, Any]:
        return {"round": number, **vars(self)}


class Debt(NamedTuple):
    """Cards due in an exchange. The giver is whoever was over, or whoever was under if cards are pulled."""

    giver: int
    receiver: int
    cards: int


class Scorecard:
    """A match's results so far. Its dealer, targets, debts and kitty takers are the next round's."""

    def __init__(self, rules: Rules, first_dealer: int, results: Iterable[RoundResult] = ()) -> None:
        self.rules = rules
        self.first_dealer = first_dealer
        self.results: list[RoundResult] = []
        self.totals = [0, 0, 0]
        for result in results:
            self.add(result)

    def add(self, result: RoundResult) -> None:
        self.results.append(result)
        self.totals = [total + points for total, points in zip(self.totals, result.scores, strict=True)]

    def report(
        self,
        tricks_won: Sequence[int],
        *,
        trump: str | None = None,
        bids: Sequence[int] | None = None,
        meez: Sequence[bool] | None = None,
    ) -> RoundResult:
        """Check, score and add a round played at a real table. Lists are by seat."""
        self._check_report(tricks_won, trump, bids, meez)
        targets = self.targets(trump) if bids is None else list(bids)
        if meez:
            targets = [0 if called else target for target, called in zip(targets, meez, strict=True)]
        scores = score_round(self.rules, targets, tricks_won, trump)
        result = RoundResult(self.dealer, trump, targets, list(tricks_won), scores)
        self.add(result)
        return result

    @property
    def round_number(self) -> int:
        return len(self.results) + 1

    @property
    def dealer(self) -> int:
        return (self.first_dealer + len(self.results)) % 3

    def targets(self, trump: str | None = None) -> list[int]:
        """Return each seat's target, before any bid or call."""
        dealers, lefts, rights = self.rules.position_targets
        by_position = (lefts, dealers, rights) if trump == MISERE else (dealers, lefts, rights)
        return [by_position[(seat - self.dealer) % 3] for seat in SEATS]

    def by_higher_target(self) -> list[int]:
        """Return the seats by highest target, then leftwards from the dealer. This is the last tie-break."""
        targets = self.targets()
        return sorted(leftwards(self.dealer), key=lambda seat: -targets[seat])

    def contracts_left(self, seat: int) -> list[str]:
        if not self.rules.contracts:
            return []
        picked = {result.trump for result in self.results if (result.dealer + 1) % 3 == seat}
        return [contract for contract in CONTRACTS if contract not in picked]

    def debts(self, trump: str | None = None) -> list[Debt]:
        """Return who gives whom how many cards, in the order of giving. Pass the contract if known."""
        if self.rules.exchange == "none" or not self.results or self.results[-1].trump == MISERE:
            return []
        if self.is_forgiven(self.round_number) or (trump is not None and trump not in SUITS):
            return []
        last = self.results[-1]
        over = [tricks - target for tricks, target in zip(last.tricks_won, last.targets, strict=True)]
        debts, is_pulled = [], self.rules.exchange == "pull"
        for winner in leftwards(self.dealer) if self.rules.exchange == "free" else self.by_higher_target():
            for loser in self.by_higher_target()[::-1] if is_pulled else leftwards(self.dealer):
                if (cards := min(over[winner], -over[loser])) > 0:
                    debts.append(Debt(loser, winner, cards) if is_pulled else Debt(winner, loser, cards))
                    over[winner] -= cards
                    over[loser] += cards
        return debts

    def is_forgiven(self, round_number: int) -> bool:
        """Return whether `forgive_every` leaves this round without an exchange."""
        return self.rules.forgive_every is not None and (round_number - 1) % self.rules.forgive_every == 0

    def leader(self) -> int:
        if self.rules.leader == "namer":
            return self.trump_namer()
        return self.dealer if self.rules.leader == "dealer" else (self.dealer + 1) % 3

    def trump_namer(self) -> int:
        if self.rules.kitty == "none":
            return self.by_higher_target()[0]
        if self.rules.kitty == "trailing":
            return min(self.by_higher_target(), key=lambda seat: self.rules.sign * self.totals[seat])
        return (self.dealer + 1) % 3 if self.rules.kitty == "chooser" else self.dealer

    def kitty_takers(self) -> list[int]:
        """Return the seats that take the kitty, in order: none, one, or all three for a ranked kitty."""
        if self.rules.kitty == "none":
            return []
        if self.rules.kitty != "ranked" or not self.results:
            return [self.trump_namer()]
        worse, last = -self.rules.sign, self.results[-1].scores
        return sorted(
            self.by_higher_target(), key=lambda seat: (worse * last[seat], worse * self.totals[seat])
        )

    @property
    def is_over(self) -> bool:
        if len(self.results) >= self.rules.round_limit or self._outright_winner() is not None:
            return True
        return self.rules.play_to is not None and max(self.totals) >= self.rules.play_to

    def winners(self) -> list[int]:
        """Return the winning seats, or an empty list if the match is not over."""
        if not self.is_over:
            return []
        if (outright := self._outright_winner()) is not None:
            return [outright]
        return winners_on_total(self.rules, self.totals, self.results[-1].scores)

    def _outright_winner(self) -> int | None:
        if self.rules.winning_tricks is None or not self.results or self.results[-1].trump == MISERE:
            return None
        tricks = self.results[-1].tricks_won
        return tricks.index(max(tricks)) if max(tricks) >= self.rules.winning_tricks else None

    def _check_report(
        self,
        tricks: Sequence[int],
        trump: str | None,
        bids: Sequence[int] | None,
        meez: Sequence[bool] | None,
    ) -> None:
        if self.is_over:
            raise ScoreError(f"The match ended with round {len(self.results)}.", field="tricks_won")
        most = self.rules.hand_size
        if not _three_trick_counts(tricks, most):
            raise ScoreError(f"Give three trick counts, each from 0 to {most}.", field="tricks_won")
        if sum(tricks) != most:
            raise ScoreError(f"The tricks total {sum(tricks)}; they must total {most}.", field="tricks_won")
        allowed = self.contracts_left(self.trump_namer()) or SUITS
        if trump not in allowed and (trump is not None or self.rules.contracts):
            raise ScoreError(f"The contract must be one of {', '.join(allowed)}.", field="trump")
        if self.rules.bidding and (bids is None or not _three_trick_counts(bids, most)):
            raise ScoreError(f"Give three bids, each from 0 to {most}.", field="bids")
        if bids is not None and not self.rules.bidding:
            raise ScoreError("These rules have no bidding.", field="bids")
        if meez and len(meez) != 3:
            raise ScoreError("Say for each of the three players whether they called Meez.", field="meez")
        if meez and any(meez) and not self.rules.meez:
            raise ScoreError("These rules have no Meez call.", field="meez")


def winners_on_total(
    rules: Rules, totals: Sequence[int], last_scores: Sequence[int] = (0, 0, 0)
) -> list[int]:
    """Return the seats with the best total. A tie goes to the better last round, or else is shared.

    With `partnership`, the other two win instead if their combined total beats the top scorer's.
    """
    standing = [(rules.sign * totals[seat], rules.sign * last_scores[seat]) for seat in SEATS]
    winners = [seat for seat in SEATS if standing[seat] == max(standing)]
    if rules.partnership and len(winners) == 1 and sum(totals) - max(totals) > max(totals):
        return [seat for seat in SEATS if seat not in winners]
    return winners


def _three_trick_counts(counts: Sequence[int], most: int) -> bool:
    return len(counts) == 3 and all(type(count) is int and 0 <= count <= most for count in counts)
