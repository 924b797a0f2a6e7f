"""The referee of one match. Every move by every kind of player goes through `Game.apply`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from games.rules import calls, dealing
from games.rules.cards import SEATS, in_order
from games.rules.decisions import Decision, Move, Phase, check_choice
from games.rules.errors import OutOfTurnError
from games.rules.exchange import exchange_cards
from games.rules.kitty import use_kitty
from games.rules.packs import PACKS
from games.rules.ruleset import Rules
from games.rules.scorecard import RoundResult, Scorecard
from games.rules.scoring import score_round
from games.rules.state import RoundState, Trick
from games.rules.tricks import play_tricks

FIRST_VERSION = 1
"""The version once dealt. An undealt match has version 0, so a poll for a newer one waits for the deal."""


@dataclass(frozen=True)
class Position:
    """A picklable snapshot from which a Game resumes. It omits the moves of finished rounds."""

    rules: Rules
    seed: str
    first_dealer: int
    results: Sequence[RoundResult] = ()
    last_trick: Trick | None = None
    """The last trick of the last finished round."""
    moves: Sequence[Mapping[str, Any]] = ()
    version: int = FIRST_VERSION


class Game:
    round: RoundState

    def __init__(
        self,
        rules: Rules,
        deal_round: Callable[[int], dealing.Deal],
        first_dealer: int,
        results: Iterable[RoundResult] = (),
    ) -> None:
        """Deal the round that follows `results`. `deal_round` is given the round's number, from 1."""
        self.rules = rules
        self.scorecard = Scorecard(rules, first_dealer, results)
        self.history = [result.document(n) for n, result in enumerate(self.scorecard.results, start=1)]
        self.version = FIRST_VERSION
        self.earlier_last_trick: Trick | None = None
        self.rounds: list[RoundState] = []
        """The rounds that this object has dealt; the last is `round`."""
        self.decision: Decision | None = None
        """The decision that is due, or None once the match is over."""
        self._deal_round = deal_round
        self._start_round()

    @classmethod
    def from_seed(cls, rules: Rules, seed: str, first_dealer: int | None = None) -> Self:
        dealer = dealing.first_dealer(seed) if first_dealer is None else first_dealer
        return cls(rules, _deals(rules, seed), dealer)

    @classmethod
    def resume(cls, position: Position) -> Self:
        game = cls(
            position.rules, _deals(position.rules, position.seed), position.first_dealer, position.results
        )
        game.earlier_last_trick = position.last_trick
        for move in position.moves:
            game.apply(move["seat"], move["choice"], stand_in=move.get("stand_in", False))
        game.version = position.version
        return game

    def position(self, seed: str) -> Position:
        return Position(
            self.rules,
            seed,
            self.scorecard.first_dealer,
            self.scorecard.results[: self.round.number - 1],
            self.earlier_last_trick,
            [move.document() for move in self.round.moves],
            self.version,
        )

    @property
    def is_over(self) -> bool:
        return self.decision is None

    def apply(self, seat: int, choice: object, *, stand_in: bool = False) -> Move:
        """Make a move, or raise OutOfTurnError or a ChoiceError and change nothing."""
        decision = self.decision
        if decision is None:
            raise OutOfTurnError("The match is over.")
        if seat != decision.seat:
            raise OutOfTurnError(f"It is seat {decision.seat}'s turn, not seat {seat}'s.")
        chosen = check_choice(decision, choice, self.round.hands[seat])
        move = Move(seat, decision.type, chosen, decision.to, stand_in)
        self.round.moves.append(move)
        self.version += 1
        try:
            self.decision = self._phases.send(chosen)
        except StopIteration:
            self._finish_round()
        return move

    def take_rounds(self, finished: Iterable[RoundState]) -> None:
        """Catch up with a copy of this game by taking its finished rounds, from the current one on."""
        for state in finished:
            self.version += len(state.moves) - len(self.round.moves)
            self.round = self.rounds[-1] = state
            self._finish_round()

    def _start_round(self) -> None:
        scorecard = self.scorecard
        deal = self._deal_round(scorecard.round_number)
        self.round = RoundState(
            number=scorecard.round_number,
            dealer=scorecard.dealer,
            deal=deal,
            hands=[in_order(hand) for hand in deal.hands],
            kitty=list(deal.kitty),
            targets=scorecard.targets(),
            kitty_taker=next(iter(scorecard.kitty_takers()), None),
            contracts_left=[scorecard.contracts_left(seat) for seat in SEATS],
            leader=scorecard.leader(),
        )
        self.rounds.append(self.round)
        self._phases = _phases(self.round, scorecard)
        self.decision = next(self._phases)

    def _finish_round(self) -> None:
        state = self.round
        scores = score_round(self.rules, state.targets, state.tricks_won, state.trump)
        state.result = RoundResult(state.dealer, state.trump, state.targets, state.tricks_won, scores)
        self.scorecard.add(state.result)
        self.history = [*self.history, state.result.document(state.number)]
        if self.scorecard.is_over:
            self.decision = None
        else:
            self.earlier_last_trick = state.tricks[-1]
            self._start_round()


def _deals(rules: Rules, seed: str) -> Callable[[int], dealing.Deal]:
    return partial(dealing.deal, seed, pack=PACKS[rules.pack])


def _phases(state: RoundState, scorecard: Scorecard) -> Phase:
    rules = scorecard.rules
    if rules.cards_before_trumps:
        yield from calls.name_trump(state, scorecard)
    yield from exchange_cards(state, scorecard)
    if rules.kitty_size:
        yield from use_kitty(state, scorecard)
    if rules.bidding:
        yield from calls.take_bids(state, rules.hand_size)
    if rules.meez:
        yield from calls.take_meez_calls(state)
    yield from play_tricks(state, rules)
