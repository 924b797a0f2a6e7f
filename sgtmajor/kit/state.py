"""The forward model: one round's card play, with every hand face up."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Self

from games.rules.cards import CONTRACTS, DECK, RANK, SEATS, SUITS, Card, in_order
from games.rules.decisions import Decision, check_choice
from games.rules.errors import ChoiceError, OutOfTurnError, quote
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import Scorecard
from games.rules.scoring import score_round
from games.rules.tricks import BEATEN_BY, follow_suit, winning_position

AnyRules = Rules | Mapping[str, Any] | str | None
"""A preset's name, a preset with overrides, or an observation's `rules`. None is `standard`."""

_BySuit = list[list[Card]]
_SUIT = {card: SUITS.index(card[1]) for card in DECK}
_NEXT = (1, 2, 0)


def rules_from(rules: AnyRules) -> Rules:
    if isinstance(rules, Rules):
        return rules
    return resolve({"preset": rules} if isinstance(rules, str) else rules)


class State:
    """One round's card play, from any point. Read its fields, but change them only through `play`."""

    __slots__ = (
        *("hands", "leader", "rules", "targets", "to_move", "trick", "tricks_won", "trump"),
        *("_beaters", "_duties", "_options", "_suit_led", "_suits", "_winner"),
    )

    hands: list[list[Card]]
    """Each seat's cards, in the order spades, hearts, diamonds, clubs, each from the ace down."""
    to_move: int | None
    """The seat to move, or None once the round is over."""
    trick: list[Card]
    """The cards on the table, starting with the leader's."""
    _suits: list[_BySuit]
    """The hands split by suit, so that following suit needs no search."""
    _options: list[Card]
    """The legal cards. This is one of the lists in `hands` or `_suits`, unless duties have narrowed it."""
    _suit_led: int
    _winner: int
    _beaters: frozenset[Card]
    """These three describe the trick so far, and are stale before its first card."""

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
        """Start before a lead, with three hands of equal size.

        `targets` and `leader` default to what the rules give when `dealer` deals.
        """
        self.rules = rules_from(rules)
        _check_hands(hands, self.rules)
        if trump not in CONTRACTS:
            raise ValueError(f"Trumps are one of {', '.join(CONTRACTS)}, not {quote(trump)}.")
        if dealer not in SEATS or leader not in (*SEATS, None):
            raise ValueError("A seat is 0, 1 or 2.")
        self.trump, scorecard = trump, Scorecard(self.rules, dealer)
        self.targets = tuple(scorecard.targets(trump) if targets is None else targets)
        self.tricks_won = list(tricks_won)
        if len(self.targets) != 3 or len(self.tricks_won) != 3:
            raise ValueError("Give targets and tricks_won as three numbers, by seat.")
        self.leader = scorecard.leader() if leader is None else leader
        self.trick = []
        self._hold([in_order(hand) for hand in hands])

    def options(self) -> list[Card]:
        """Return the cards that the seat to move may play. There are none once the round is over."""
        return self._options.copy()

    def play(self, card: Card) -> None:
        """Play a card for the seat to move, or raise a ValueError that says why not and change nothing."""
        # Searches spend most of their time here: see `benchmarks.playouts` before tidying it.
        seat, options, trick = self.to_move, self._options, self.trick
        if seat is None:
            raise OutOfTurnError("The round is over.")
        hand = self.hands[seat]
        try:
            options.remove(card)
        except ValueError:
            options.remove(card := self._checked(seat, card))
        (self._suits[seat][_SUIT[card]] if options is hand else hand).remove(card)
        if not trick:
            self._suit_led, self._winner, self._beaters = _SUIT[card], seat, BEATEN_BY[self.trump][card]
        else:
            if self._duties:
                self._suits[seat][_SUIT[card]].remove(card)
            if card in self._beaters:
                self._winner, self._beaters = seat, BEATEN_BY[self.trump][card]
        trick.append(card)
        seat = _NEXT[seat]
        if seat != self.leader:
            self.to_move = seat
            self._options = follow_suit(self.hands[seat], self._suits[seat][self._suit_led])
            if self._duties:
                self._options = self._duties.narrow(self._options, self._beaters, self.trump)
        else:
            seat = self.leader = self._winner
            self.tricks_won[seat] += 1
            self.trick = []
            hand = self._options = self.hands[seat]
            self.to_move = seat if hand else None

    def play_out(self, rng: Random) -> None:
        """Play the rest of the round at random, faster than a loop over `options` and `play` does."""
        fraction = rng.random
        while options := self._options:
            self.play(options[int(fraction() * len(options))])

    def wins_so_far(self, card: Card) -> bool:
        """Return whether this card would beat those on the table."""
        return not self.trick or card in self._beaters

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    def scores(self) -> list[int]:
        """Return each seat's points for the tricks won so far. Under `penalty`, lower is better."""
        return score_round(self.rules, self.targets, self.tricks_won, self.trump)

    def value(self, seat: int) -> int:
        """Return a seat's score, signed so that higher is better under any rules."""
        return self.rules.sign * self.scores()[seat]

    def copy(self) -> Self:
        first, second, third = self.hands
        suits = [[s.copy(), h.copy(), d.copy(), c.copy()] for s, h, d, c in self._suits]
        return self._with_hands([first.copy(), second.copy(), third.copy()], suits)

    __copy__ = copy

    def __repr__(self) -> str:
        hands = " | ".join(" ".join(hand) for hand in self.hands)
        return f"<State {hands}; trump {self.trump}, trick {self.trick}, to move {self.to_move}>"

    def _with_hands(self, hands: list[list[Card]], suits: list[_BySuit] | None = None) -> Self:
        """Return this position with other hands, which must be sorted and of the same sizes."""
        other = object.__new__(type(self))
        other.rules, other.trump, other.targets = self.rules, self.trump, self.targets
        other.leader, other.trick, other.tricks_won = self.leader, self.trick.copy(), self.tricks_won.copy()
        other._hold(hands, suits)
        return other

    def _hold(self, hands: list[list[Card]], suits: list[_BySuit] | None = None) -> None:
        trick = self.trick
        seat = (self.leader + len(trick)) % 3
        self.hands, self._suits = hands, suits or [_by_suit(hand) for hand in hands]
        self.to_move = seat if hands[seat] else None
        self._options, self._duties = hands[seat], self.rules.duties
        if trick:
            best = winning_position(trick, self.trump)
            self._winner, self._beaters = (self.leader + best) % 3, BEATEN_BY[self.trump][trick[best]]
            self._suit_led = _SUIT[trick[0]]
            self._options = follow_suit(hands[seat], self._suits[seat][self._suit_led])
            if self._duties:
                self._options = self._duties.narrow(self._options, self._beaters, self.trump)

    def _checked(self, seat: int, card: Card) -> Card:
        """Return the card in its usual spelling, or raise the referee's error if it is illegal."""
        try:
            decision = Decision(seat, "play", self.options(), trick=self.trick)
            return check_choice(decision, [card], self.hands[seat])[0]
        except ChoiceError as refusal:
            raise refusal from None


def _by_suit(hand: list[Card]) -> _BySuit:
    suits: _BySuit = [[], [], [], []]
    for card in hand:
        suits[_SUIT[card]].append(card)
    return suits


def _check_hands(hands: Sequence[Sequence[Card]], rules: Rules) -> None:
    sizes = [len(hand) for hand in hands]
    if len(sizes) != 3 or len(set(sizes)) != 1 or sizes[0] > rules.hand_size:
        raise ValueError(f"Give three hands of one size, {rules.hand_size} cards at most, not of {sizes}.")
    cards = [*hands[0], *hands[1], *hands[2]]
    if len(RANK.keys() & cards) < len(cards):
        wrong = next(card for card in cards if card not in RANK or cards.count(card) > 1)
        raise ValueError(f"{wrong} is dealt twice." if wrong in RANK else f"{quote(wrong)} is not a card.")
    if len(rules.cards) < len(DECK) and (strays := set(cards).difference(rules.cards)):
        raise ValueError(f"{in_order(strays)[0]} is not in the {rules.pack} pack.")
