"""The play of the cards. `follow_suit` and `BEATEN_BY` alone say what may be played, and what wins."""

from collections.abc import Sequence

from games.rules.cards import CONTRACTS, DECK, HAND_SIZE, RANK, SUITS, Card, leftwards
from games.rules.decisions import Decision, Phase
from games.rules.state import RoundState


def _beats(card: Card, best: Card, trump: str | None) -> bool:
    return RANK[card] > RANK[best] if card[1] == best[1] else card[1] == trump


def _beaten_by(trump: str | None) -> dict[Card, frozenset[Card]]:
    return {best: frozenset(card for card in DECK if _beats(card, best, trump)) for best in DECK}


BEATEN_BY = dict.fromkeys((*CONTRACTS, None), _beaten_by(None)) | {suit: _beaten_by(suit) for suit in SUITS}
"""`BEATEN_BY[trump][card]` is the set of cards that beat `card` when it is winning a trick."""


def playable(hand: list[Card], trick: Sequence[Card]) -> list[Card]:
    if not trick:
        return hand.copy()
    suit_led, following = trick[0][1], []
    for card in hand:  # A comprehension is 50% slower here.
        if suit_led in card:
            following.append(card)
    return follow_suit(hand, following).copy()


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


def play_tricks(state: RoundState) -> Phase:
    for _ in range(HAND_SIZE):
        trick = state.trick
        for seat in leftwards(state.leader):
            hand = state.hands[seat]
            [card] = yield Decision(seat, "play", playable(hand, trick))
            hand.remove(card)
            trick.append(card)
        winner = (state.leader + winning_position(trick, state.trump)) % 3
        state.tricks.append({"leader": state.leader, "cards": trick, "winner": winner})
        state.tricks_won[winner] += 1
        state.leader, state.trick = winner, []
