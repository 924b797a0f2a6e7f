"""The learned worth of a hand in tricks, and the choices before play that follow from it.

Where a function takes `noise`, a random amount below it is added to each option's worth.
"""

from bots.house.kernel.bits import FIVE_LOWEST, KING, TEN, highest_bit, holding_in, lowest_bit
from bots.house.kernel.policy import PLAY_WEIGHTS
from bots.house.kernel.table import (
    BIDDING,
    DUCKING,
    HANDS,
    NAMER,
    NO_SUIT,
    PENALTY,
    SCORING,
    TARGETS,
    TRUMP,
    UNNAMED,
    Ints,
    Tools,
    roll,
    suit_cards,
)

TRICK = 256
"""The worth of one trick."""
NAMING, DEFENDING, BEFORE_TRUMPS, WITHOUT_TRUMPS, IN_MISERE = range(5)
SHAPES = 2 * 10 * 32
ROLE = SHAPES + 10 * 8 * 4
WORTH_WEIGHTS = 5 * ROLE


def worth_role(table: Ints, seat: int, trump: int) -> int:
    if trump == UNNAMED:
        return BEFORE_TRUMPS
    if trump == NO_SUIT:
        return IN_MISERE if table[SCORING] == DUCKING else WITHOUT_TRUMPS
    return NAMING if seat == table[NAMER] else DEFENDING


def suit_features(hand: int, suit: int, trump: int, role: int) -> tuple[int, int]:
    """Return the indexes of the two weights that rate one suit of a hand.

    One is for its length and its five most important cards. The other is for its length, ace and king,
    together with the number of trumps.
    """
    holding = holding_in(hand, suit)
    length, start = holding.bit_count(), PLAY_WEIGHTS + role * ROLE
    five_cards = holding & FIVE_LOWEST if role == IN_MISERE else holding >> TEN
    trumps = 0 if trump == UNNAMED else (hand & suit_cards(trump)).bit_count()
    return (
        start + ((10 if suit == trump else 0) + min(length, 9)) * 32 + five_cards,
        start
        + SHAPES
        + (min(trumps, 9) * 8 + (7 if suit == trump else min(length, 6))) * 4
        + (holding >> KING),
    )


def worth(weights: Ints, table: Ints, seat: int, hand: int, trump: int) -> int:
    role, total = worth_role(table, seat, trump), 0
    for suit in range(4):
        holding, shape = suit_features(hand, suit, trump, role)
        total += weights[holding] + weights[shape]
    return total


def has_exact_target(table: Ints) -> bool:
    return table[SCORING] == PENALTY and not table[BIDDING]


def ideal_worth(table: Ints, seat: int) -> int:
    """Return the worth that a hand should have when it must take exactly its target.

    It is below the target, because overtricks cost more than undertricks and the opponents duck.
    """
    return TRICK * (table[TARGETS + seat] - 3)


def appeal(weights: Ints, table: Ints, seat: int, hand: int, trump: int) -> int:
    """Return how much the seat would like this hand, under the round's scoring."""
    tricks = worth(weights, table, seat, hand, trump)
    if has_exact_target(table):
        return -abs(tricks - ideal_worth(table, seat))
    return -tricks if table[SCORING] == DUCKING else tricks


def expected_trump(tools: Tools, table: Ints, seat: int, noise: int) -> int:
    """Return trumps if they are named, else the namer's best suit if `seat` is the namer, else UNNAMED."""
    trump = table[TRUMP]
    if trump == UNNAMED and seat == table[NAMER]:
        highest = -(1 << 30)
        for suit in range(4):
            rating = appeal(tools.weights, table, seat, table[HANDS + seat], suit) + roll(tools.dice, noise)
            if rating > highest:
                trump, highest = suit, rating
    return trump


def end_of_suit(hand: int, suit: int, count: int, from_top: bool) -> int:
    """Return the lowest or highest `count` cards of a suit, or as many as there are."""
    rest = holding = hand & suit_cards(suit)
    for _ in range(count):
        if rest:
            rest ^= highest_bit(rest) if from_top else lowest_bit(rest)
    return holding ^ rest


def cards_to_shed(tools: Tools, table: Ints, seat: int, count: int, noise: int) -> int:
    """Return the best low cards to give up, or high ones when the hand is too strong."""
    weights, hand = tools.weights, table[HANDS + seat]
    trump = expected_trump(tools, table, seat, noise)
    from_top = table[SCORING] == DUCKING or (
        has_exact_target(table) and worth(weights, table, seat, hand, trump) > ideal_worth(table, seat)
    )
    chosen, highest = 0, -(1 << 30)
    for spades in range(count + 1):
        one = end_of_suit(hand, 0, spades, from_top)
        for hearts in range(count + 1 - spades):
            two = one | end_of_suit(hand, 1, hearts, from_top)
            for diamonds in range(count + 1 - spades - hearts):
                cards = two | end_of_suit(hand, 2, diamonds, from_top)
                cards |= end_of_suit(hand, 3, count - spades - hearts - diamonds, from_top)
                if cards.bit_count() == count:
                    rating = appeal(weights, table, seat, hand ^ cards, trump) + roll(tools.dice, noise)
                    if rating > highest:
                        chosen, highest = cards, rating
    return chosen


def hoped_for(hand: int, gift: int) -> int:
    """Return the hand after a forced return, if the receiver holds the highest cards that are missing."""
    after = hand ^ gift
    for suit in range(4):
        after |= end_of_suit(~hand | gift, suit, (gift & suit_cards(suit)).bit_count(), True)
    return after


def cards_to_trade(tools: Tools, table: Ints, seat: int, count: int, noise: int) -> int:
    """Return low cards from the suits whose highest cards would help most."""
    weights, hand, gift = tools.weights, table[HANDS + seat], 0
    trump = expected_trump(tools, table, seat, noise)
    for _ in range(count):
        chosen, highest = 0, -(1 << 30)
        for suit in range(4):
            card = end_of_suit(hand ^ gift, suit, 1, False)
            if card:
                after = hoped_for(hand, gift | card)
                rating = appeal(weights, table, seat, after, trump) + roll(tools.dice, noise)
                if rating > highest:
                    chosen, highest = card, rating
        gift |= chosen
    return gift
