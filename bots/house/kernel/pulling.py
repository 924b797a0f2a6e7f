"""Choosing the card to hand back after a pull."""

from bots.house.kernel.table import GIFTS, HANDS, TRUMP, Ints, Tools, roll, suit_cards
from bots.house.kernel.worth import appeal, end_of_suit


def returnable(table: Ints, puller: int, debtor: int, keep: int) -> int:
    """Return the cards that may go back: any but the one pulled, if `keep` of its suit would stay."""
    cards = 0
    for suit in range(4):
        holding = table[HANDS + puller] & suit_cards(suit)
        if holding.bit_count() > keep:
            cards |= holding
    return cards & ~table[GIFTS + 3 * debtor + puller]


def card_to_hand_back(tools: Tools, table: Ints, puller: int, options: int, noise: int) -> int:
    """Return the set of one card: the lowest of the suit that can best spare it."""
    hand, chosen, highest = table[HANDS + puller], 0, -(1 << 30)
    for suit in range(4):
        card = end_of_suit(options, suit, 1, False)
        if card:
            rating = appeal(tools.weights, table, puller, hand ^ card, table[TRUMP]) + roll(tools.dice, noise)
            if rating > highest:
                chosen, highest = card, rating
    return chosen
