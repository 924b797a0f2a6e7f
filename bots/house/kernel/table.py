"""A round as one flat sequence of integers, and the play of a card.

A card is a number, 13 times its suit plus its rank from the two up. A set of cards has a bit for each.
"""

from typing import NamedTuple

Ints = list[int]
"""A list in plain Python, and a numpy array when compiled."""

SUIT_SIZE = 13
SUIT = (1 << SUIT_SIZE) - 1
ALL_CARDS = (1 << 4 * SUIT_SIZE) - 1

# The slots of a table. Add a seat to each of the first four.
HANDS = 0
PILE = 3  # The kitty, and later the discards. It follows HANDS, to serve as a fourth place for cards.
WON = 4
TARGETS = 7
MAY_HOLD = 10  # Every card that the seat's play has not ruled out.
TRUMP = 13
NAMER = 14
LAST_DISCARDER = 15  # The last seat to discard, which therefore knows the pile.
SCORING = 16
TURN = 17
IN_TRICK = 18  # How many cards the trick has so far.
SUIT_LED = 19
BEST_CARD = 20
WINNER = 21
GONE = 22  # The cards played, and those that the pack lacks.
BIDDING = 23
BIASES = 24  # Add a seat: random bits that sway its liking for each card, or 0.
GIFTS = 27  # Add 3 * giver + receiver: the cards not yet repaid.
HAND_SIZE = 36
DUTIES = 37
TABLE_SIZE = 38

# Values of TRUMP besides the suits.
NO_SUIT = 4
UNNAMED = -1

# Values of SCORING.
DIFFERENCE, MADE_BID, PENALTY, DUCKING = range(4)

# The bits of DUTIES.
BEAT_IN_TRUMPS, BEAT_IN_SIDE_SUITS, MUST_TRUMP, MUST_UNDERTRUMP = 1, 2, 4, 8

DICE_MODULUS = 2**31 - 1

TRICK_COUNTS = 17  # From none to all of the largest hand.
OUTCOMES = TRICK_COUNTS**2


class Tools(NamedTuple):
    """The learned weights, and the working space of one search."""

    weights: Ints
    dice: Ints
    """The one number that is the random generator's state."""
    ratings: Ints
    spare: Ints
    """A table to play on, so that the original stays as it is."""
    payoffs: Ints
    """What each `outcome` is worth to the seat that searches. If it is empty, the round's points count."""


def roll(dice: Ints, sides: int) -> int:
    """Return a random number below `sides`, from the minimal standard generator of Park and Miller."""
    dice[0] = dice[0] * 48271 % DICE_MODULUS
    return dice[0] * sides >> 31


def random_card(dice: Ints, cards: int) -> int:
    for _ in range(roll(dice, cards.bit_count())):
        cards &= cards - 1  # Drops the lowest.
    lowest = cards & -cards
    return lowest.bit_length() - 1


def random_cards(dice: Ints, cards: int, count: int) -> int:
    chosen = 0
    while count:
        card = cards & 1 << roll(dice, 4 * SUIT_SIZE)
        if card & ~chosen:
            chosen |= card
            count -= 1
    return chosen


def suit_cards(suit: int) -> int:
    return SUIT << SUIT_SIZE * suit if suit < NO_SUIT else 0


def copy_table(source: Ints, target: Ints) -> None:
    for slot in range(TABLE_SIZE):
        target[slot] = source[slot]


def beating_cards(table: Ints) -> int:
    """Return every card that would beat the trick so far."""
    suit = table[BEST_CARD] // SUIT_SIZE
    higher = suit_cards(suit) & -(2 << table[BEST_CARD])
    return higher if suit == table[TRUMP] else higher | suit_cards(table[TRUMP])


def must_beat_in(table: Ints, suit: int) -> int:
    return table[DUTIES] & (BEAT_IN_TRUMPS if suit == table[TRUMP] else BEAT_IN_SIDE_SUITS)


def narrow_by_duties(table: Ints, options: int) -> int:
    """Return the options that keep the duties, as `Duties.narrow` does."""
    winners, trumps = options & beating_cards(table), options & suit_cards(table[TRUMP])
    if trumps and table[DUTIES] & (MUST_TRUMP if winners else MUST_UNDERTRUMP):
        options = trumps
    if winners:
        suit = (winners.bit_length() - 1) // SUIT_SIZE
        if must_beat_in(table, suit):
            return winners | options & ~suit_cards(suit)
    return options


def ruled_out_by_duties(table: Ints, card: int) -> int:
    """Return the cards that the player of this one cannot hold, as `Duties.ruled_out` does."""
    beaters, suit, lacking = beating_cards(table), card // SUIT_SIZE, 0
    if table[DUTIES] & MUST_TRUMP and suit != table[SUIT_LED] and suit != table[TRUMP]:
        lacking = suit_cards(table[TRUMP]) & (ALL_CARDS if table[DUTIES] & MUST_UNDERTRUMP else beaters)
    if not beaters >> card & 1 and must_beat_in(table, suit):
        lacking |= suit_cards(suit) & beaters
    return lacking


def play_card(table: Ints, card: int) -> None:
    seat, suit, in_trick = table[TURN], card // SUIT_SIZE, table[IN_TRICK]
    table[HANDS + seat] ^= 1 << card
    table[GONE] |= 1 << card
    if in_trick == 0:
        table[SUIT_LED], table[BEST_CARD], table[WINNER] = suit, card, seat
    else:
        if suit != table[SUIT_LED]:
            table[MAY_HOLD + seat] &= ~(SUIT << SUIT_SIZE * table[SUIT_LED])
        if table[DUTIES]:
            table[MAY_HOLD + seat] &= ~ruled_out_by_duties(table, card)
        best = table[BEST_CARD]
        if card > best if suit == best // SUIT_SIZE else suit == table[TRUMP]:
            table[BEST_CARD], table[WINNER] = card, seat
    if in_trick == 2:
        table[WON + table[WINNER]] += 1
        table[TURN], table[IN_TRICK] = table[WINNER], 0
    else:
        table[TURN], table[IN_TRICK] = seat + 1 if seat < 2 else 0, in_trick + 1


def outcome(first: int, second: int) -> int:
    """Return the number that stands for a round in which seats 0 and 1 took these many tricks."""
    return TRICK_COUNTS * first + second


def points(table: Ints, seat: int) -> int:
    """Return a seat's score for a finished round, signed so that more is always better."""
    over, scoring = table[WON + seat] - table[TARGETS + seat], table[SCORING]
    if scoring == DUCKING:
        return -over
    if scoring == PENALTY and over > 0:
        return -3 * over
    if scoring == MADE_BID and over >= 0:
        return table[TARGETS + seat]
    return over
