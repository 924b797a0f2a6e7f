"""Sets of cards as bits, with a higher card of a suit in a higher bit.

A `holding` is one suit's cards, moved down to the lowest 13 bits.
"""

from bots.house.kernel.table import SUIT, SUIT_SIZE

TEN, KING = 8, 11
"""Shifting a holding right by one of these drops the ranks below it."""
FIVE_LOWEST = 0b11111


def holding_in(cards: int, suit: int) -> int:
    return cards >> SUIT_SIZE * suit & SUIT


def lowest_bit(cards: int) -> int:
    """Return the set of just the lowest card, or the empty set."""
    return cards & -cards


def highest_bit(cards: int) -> int:
    return 1 << cards.bit_length() - 1


def from_bit_up(bit: int) -> int:
    """Return a mask of this card and all higher ones."""
    return -bit


def has_card(cards: int, card: int) -> int:
    return cards >> card & 1
