"""The steps before the first lead. Each is four numbers: an action, a seat, another seat and a count."""

from bots.house.kernel.pulling import card_to_hand_back, returnable
from bots.house.kernel.table import (
    GIFTS,
    HAND_SIZE,
    HANDS,
    LAST_DISCARDER,
    MADE_BID,
    PILE,
    SCORING,
    TARGETS,
    TRUMP,
    Ints,
    Tools,
    random_card,
    random_cards,
    suit_cards,
)
from bots.house.kernel.worth import TRICK, cards_to_shed, cards_to_trade, end_of_suit, expected_trump, worth

STEP = 4
GIVE, TRADE, RETURN, DISCARD, SWAP, NAME_TRUMP, BID, MEEZ, TAKE_KITTY, FORCE, FORCE_SIDE_SUITS = range(11)
"""TRADE is a gift whose return is forced, and FORCE makes that return. SWAP discards and then draws."""
PULL, HAND_BACK = 11, 12
"""PULL takes a random card from the other seat. HAND_BACK's count is the rules' `pull_keep`."""


def usual_choice(tools: Tools, table: Ints, steps: Ints, at: int, noise: int) -> int:
    """Return what the weights choose at a step: a set of cards, a suit, a bid, 1 for Meez, or else 0."""
    action, seat, other, count = steps[at], steps[at + 1], steps[at + 2], steps[at + 3]
    if action == RETURN:
        count = table[GIFTS + 3 * other + seat].bit_count()
    if action == TRADE:
        return cards_to_trade(tools, table, seat, count, noise)
    if action in (GIVE, RETURN, DISCARD, SWAP):
        return cards_to_shed(tools, table, seat, count, noise)
    if action == HAND_BACK:
        return card_to_hand_back(tools, table, seat, returnable(table, seat, other, count), noise)
    if action == NAME_TRUMP:
        return expected_trump(tools, table, seat, noise)
    if action in (BID, MEEZ):
        tricks = worth(tools.weights, table, seat, table[HANDS + seat], table[TRUMP])
        if action == MEEZ:
            return 1 if tricks < 2 * TRICK < TRICK * table[TARGETS + seat] - tricks else 0
        bid = (tricks + (0 if table[SCORING] == MADE_BID else TRICK // 2)) // TRICK
        return max(0, min(table[HAND_SIZE], bid))
    return 0


def take_step(dice: Ints, table: Ints, steps: Ints, at: int, choice: int) -> None:
    action, seat, other = steps[at], steps[at + 1], steps[at + 2]
    if action in (GIVE, TRADE):
        move_cards(table, choice, seat, other)
        table[GIFTS + 3 * seat + other] = choice
    elif action in (RETURN, HAND_BACK):
        move_cards(table, choice, seat, other)
    elif action == PULL:
        table[GIFTS + 3 * other + seat] = 1 << random_card(dice, table[HANDS + other])
        move_cards(table, table[GIFTS + 3 * other + seat], other, seat)
    elif action in (FORCE, FORCE_SIDE_SUITS):
        for suit in range(4):
            if action == FORCE or suit != table[TRUMP]:
                given = table[GIFTS + 3 * other + seat] & suit_cards(suit)
                move_cards(
                    table, end_of_suit(table[HANDS + seat], suit, given.bit_count(), True), seat, other
                )
                table[GIFTS + 3 * other + seat] ^= given
    elif action == TAKE_KITTY:
        move_cards(table, table[PILE], PILE, seat)
    elif action in (DISCARD, SWAP):
        if action == SWAP:
            move_cards(table, random_cards(dice, table[PILE], choice.bit_count()), PILE, seat)
        move_cards(table, choice, seat, PILE)
        table[LAST_DISCARDER] = seat
    elif action == NAME_TRUMP:
        table[TRUMP] = choice
    elif action == BID:
        table[TARGETS + seat] = choice
    elif choice:
        table[TARGETS + seat] = 0


def take_usual_steps(tools: Tools, table: Ints, steps: Ints, start: int, noise: int) -> None:
    for at in range(start, len(steps), STEP):
        take_step(tools.dice, table, steps, at, usual_choice(tools, table, steps, at, noise))


def move_cards(table: Ints, cards: int, source: int, destination: int) -> None:
    table[HANDS + source] ^= cards
    table[HANDS + destination] |= cards
