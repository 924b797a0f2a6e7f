"""What a hand is worth."""

from collections.abc import Iterable

from games.rules.cards import RANK, SUITS, Card

TEN = 10
_HONOUR_TRICKS = {"A": 1.0, "K": 0.7, "Q": 0.35, "J": 0.1}
_ACE = 14
_TRUMPS_THAT_GET_DRAWN = 3
_TRUMPS_THAT_CONTROL = 6


def by_suit(cards: Iterable[Card]) -> dict[str, list[Card]]:
    """Group the cards by suit, keeping their order. A hand's order is from the ace down."""
    suits: dict[str, list[Card]] = {suit: [] for suit in SUITS}
    for card in cards:
        suits[card[1]].append(card)
    return suits


def honour_tricks(holding: list[Card]) -> float:
    """Return the tricks expected from one suit's high cards.

    A card counts only if the suit is long enough to keep it until the higher ones have been played.
    """
    return sum(_HONOUR_TRICKS.get(card[0], 0) for card in holding if len(holding) > _ACE - RANK[card])


def best_trump(hand: list[Card]) -> str:
    """Return the longest suit. Of two equally long, return the stronger."""
    suits = by_suit(hand)
    return max(SUITS, key=lambda suit: (len(suits[suit]), sum(RANK[card] for card in suits[suit])))


def likely_tricks(hand: list[Card], trump: str | None) -> float:
    suits = by_suit(hand)
    tricks = sum(honour_tricks(holding) for holding in suits.values())
    if trump in suits:
        trumps = suits.pop(trump)
        shortness = sum(max(0, 2 - len(holding)) for holding in suits.values())
        tricks += max(0, len(trumps) - _TRUMPS_THAT_GET_DRAWN) + 0.5 * min(shortness, len(trumps))
        if len(trumps) >= _TRUMPS_THAT_CONTROL:
            tricks += 0.7 * sum(max(0, len(holding) - 3) for holding in suits.values())
    return tricks
