"""The play of the cards. `follow_suit` and `Duties` say what may be played, and `BEATEN_BY` what wins."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from games.rules.cards import CONTRACTS, DECK, RANK, SUITS, Card, leftwards
from games.rules.decisions import Decision, Phase
from games.rules.duties import SUIT_CARDS, Duties
from games.rules.ruleset import Rules
from games.rules.state import RoundState


def _beats(card: Card, best: Card, trump: str | None) -> bool:
    return RANK[card] > RANK[best] if card[1] == best[1] else card[1] == trump


def _beaten_by(trump: str | None) -> dict[Card, frozenset[Card]]:
    return {best: frozenset(card for card in DECK if _beats(card, best, trump)) for best in DECK}


BEATEN_BY = dict.fromkeys((*CONTRACTS, None), _beaten_by(None)) | {suit: _beaten_by(suit) for suit in SUITS}
"""`BEATEN_BY[trump][card]` is the set of cards that beat `card` when it is winning a trick."""


def playable(
    hand: list[Card], trick: Sequence[Card], trump: str | None = None, duties: Duties | None = None
) -> list[Card]:
    if not trick:
        return hand.copy()
    suit_led, following = trick[0][1], []
    for card in hand:  # A comprehension is 50% slower here.
        if suit_led in card:
            following.append(card)
    options = follow_suit(hand, following)
    return duties.narrow(options, _beaters(trick, trump), trump) if duties else options.copy()


def follow_suit(hand: list[Card], of_suit_led: list[Card]) -> list[Card]:
    """Return the list that a seat must play from when it is not leading."""
    return of_suit_led or hand


def winning_position(cards: Sequence[Card], trump: str | None) -> int:
    """Return the index, counted from the lead, of the card that is winning the trick."""
    beaten_by, best = BEATEN_BY.get(trump) or BEATEN_BY[None], cards[0]
    for card in cards:
        if card in beaten_by[best]:
            best = card
    return cards.index(best)


def cards_ruled_out(
    tricks: Iterable[Mapping[str, Any]], trump: str | None, duties: Duties | None
) -> list[set[Card]]:
    """Return, for each seat, the cards that its play to these tricks shows that it no longer holds."""
    lacking: list[set[Card]] = [set(), set(), set()]
    for trick in tricks:
        cards = trick["cards"]
        for position in range(1, len(cards)):
            card, led, seat = cards[position], cards[0][1], (trick["leader"] + position) % 3
            if card[1] != led:
                lacking[seat] |= SUIT_CARDS[led]
            if duties:
                lacking[seat] |= duties.ruled_out(card, led, _beaters(cards[:position], trump), trump)
    return lacking


def _beaters(trick: Sequence[Card], trump: str | None) -> frozenset[Card]:
    return BEATEN_BY[trump][trick[winning_position(trick, trump)]]


def play_tricks(state: RoundState, rules: Rules) -> Phase:
    trump, duties = state.trump, rules.duties
    for _ in range(rules.hand_size):
        trick = state.trick
        for seat in leftwards(state.leader):
            hand = state.hands[seat]
            [card] = yield Decision(seat, "play", playable(hand, trick, trump, duties), trick=trick)
            hand.remove(card)
            trick.append(card)
        winner = (state.leader + winning_position(trick, trump)) % 3
        state.tricks.append({"leader": state.leader, "cards": trick, "winner": winner})
        state.tricks_won[winner] += 1
        state.leader, state.trick = winner, []
