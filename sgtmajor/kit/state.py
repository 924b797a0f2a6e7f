"""The forward model: one round's card play, with every hand face up."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Self

from games.rules.cards import CONTRACTS, HAND_SIZE, RANK, SEATS, Card, in_order, leftwards
from games.rules.decisions import Decision, check_choice
from games.rules.errors import OutOfTurnError, quote
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import Scorecard
from games.rules.scoring import score_round
from games.rules.tricks import playable, winning_position

AnyRules = Rules | Mapping[str, Any] | str | None
"""A preset's name, a preset with overrides, or an observation's `rules`. None is `standard`."""

_IN_TURN = [leftwards(leader) for leader in SEATS]


def rules_from(rules: AnyRules) -> Rules:
    if isinstance(rules, Rules):
        return rules
    return resolve({"preset": rules} if isinstance(rules, str) else rules)


class State:
    """A round from its first lead or any later card. Read its fields, and change them only through `play`."""

    __slots__ = ("_options", "hands", "leader", "rules", "targets", "to_move", "trick", "tricks_won", "trump")

    hands: list[list[Card]]
    """By seat: spades, hearts, diamonds, clubs, each from the ace down."""
    to_move: int | None
    """None once the round is over."""
    trick: list[Card]
    """The cards on the table, from `leader`'s on."""

    def __init__(
        self,
        hands: Sequence[Sequence[Card]],
        trump: str,
        *,
        dealer: int = 0,
        rules: AnyRules = None,
        targets: Sequence[int] | None = None,
        leader: int | None = None,
        tricks_won: Sequence[int] = (0, 0, 0),
    ) -> None:
        """Three hands of one size, at a lead. Unless given, the targets and lead follow from the dealer."""
        _check_hands(hands)
        if trump not in CONTRACTS:
            raise ValueError(f"Trumps are one of {', '.join(CONTRACTS)}, not {quote(trump)}.")
        if dealer not in SEATS or leader not in (*SEATS, None):
            raise ValueError("A seat is 0, 1 or 2.")
        self.rules = rules_from(rules)
        self.trump = trump
        self.targets = tuple(Scorecard(self.rules, dealer).targets(trump) if targets is None else targets)
        self.tricks_won = list(tricks_won)
        if len(self.targets) != 3 or len(self.tricks_won) != 3:
            raise ValueError("Give targets and tricks_won as three numbers, by seat.")
        self.leader = (dealer + 1) % 3 if leader is None else leader
        self.trick = []
        self._hold([in_order(hand) for hand in hands])

    def options(self) -> list[Card]:
        """The cards that the seat to move may play; none once the round is over."""
        return self._options.copy()

    def play(self, card: Card) -> None:
        """Play a card for the seat to move, or raise a ValueError that says why not and change nothing."""
        seat = self.to_move
        if seat is None:
            raise OutOfTurnError("The round is over.")
        hands, trick = self.hands, self.trick
        if card not in self._options:
            [card] = check_choice(Decision(seat, "play", self._options), [card], hands[seat])
        hands[seat].remove(card)
        trick.append(card)
        if len(trick) < 3:
            seat = self.to_move = (seat + 1) % 3
        else:
            seat = self.leader = (self.leader + winning_position(trick, self.trump)) % 3
            self.tricks_won[seat] += 1
            trick = self.trick = []
            self.to_move = seat if hands[seat] else None
        self._options: list[Card] = playable(hands[seat], trick)

    def play_out(self, rng: Random) -> None:
        """Play the rest of the round at random, faster than a loop over `play` does."""
        hands, trick, leader, fraction = self.hands, self.trick, self.leader, rng.random
        while hands[(leader + 2) % 3]:
            for seat in _IN_TURN[leader][len(trick) :]:
                options = playable(hands[seat], trick)
                card = options[int(fraction() * len(options))]
                hands[seat].remove(card)
                trick.append(card)
            leader = (leader + winning_position(trick, self.trump)) % 3
            self.tricks_won[leader] += 1
            trick.clear()
        self.leader = leader
        self._hold(hands)

    def wins_so_far(self, card: Card) -> bool:
        """Whether this card would beat those on the table."""
        return winning_position([*self.trick, card], self.trump) == len(self.trick)

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    def scores(self) -> list[int]:
        """The round's points by seat, for the tricks won so far. Under `penalty` scoring, lower is better."""
        return score_round(self.rules, self.targets, self.tricks_won, self.trump)

    def value(self, seat: int) -> int:
        """A seat's score, with its sign such that higher is better under any rules."""
        return self.rules.sign * self.scores()[seat]

    def copy(self) -> Self:
        first, second, third = self.hands
        return self._with_hands([first[:], second[:], third[:]])

    __copy__ = copy

    def __repr__(self) -> str:
        hands = " | ".join(" ".join(hand) for hand in self.hands)
        return f"<State {hands}; trump {self.trump}, trick {self.trick}, to move {self.to_move}>"

    def _with_hands(self, hands: list[list[Card]]) -> Self:
        """The same position with other hands, which must be in order and of the same sizes."""
        other = object.__new__(type(self))
        other.rules, other.trump, other.targets = self.rules, self.trump, self.targets
        other.leader, other.trick, other.tricks_won = self.leader, self.trick[:], self.tricks_won[:]
        other._hold(hands)
        return other

    def _hold(self, hands: list[list[Card]]) -> None:
        seat = (self.leader + len(self.trick)) % 3
        self.hands = hands
        self.to_move = seat if hands[seat] else None
        self._options = playable(hands[seat], self.trick)


def _check_hands(hands: Sequence[Sequence[Card]]) -> None:
    sizes = [len(hand) for hand in hands]
    if len(sizes) != 3 or len(set(sizes)) != 1 or sizes[0] > HAND_SIZE:
        raise ValueError(f"Give three hands of one size, {HAND_SIZE} cards at most, not of {sizes}.")
    cards = [*hands[0], *hands[1], *hands[2]]
    if len(RANK.keys() & cards) < len(cards):
        wrong = next(card for card in cards if card not in RANK or cards.count(card) > 1)
        raise ValueError(f"{wrong} is dealt twice." if wrong in RANK else f"{quote(wrong)} is not a card.")
