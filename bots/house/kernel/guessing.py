"""Guessing where the hidden cards are. A guess is likelier the better it explains the others' moves.

Each guess is made from the last by the Metropolis rule, in two stages. First, each swap of two cards is
accepted or undone by how well it fits the naming of trumps and the discards, which is cheap to rate. Then the
whole run of swaps is accepted or undone by how well it fits the cards played so far.
"""

from math import exp
from typing import NamedTuple

from bots.house.kernel.bits import KING, has_card, lowest_bit
from bots.house.kernel.policy import EQUALS, NAT, PLAY_WEIGHTS, RATING, ROW, best_card, total_odds
from bots.house.kernel.table import (
    HANDS,
    NAMER,
    PILE,
    SUIT,
    SUIT_SIZE,
    TRUMP,
    TURN,
    Ints,
    Tools,
    copy_table,
    play_card,
    roll,
)
from bots.house.kernel.worth import WORTH_WEIGHTS

KITTY_STYLES = 5
NO_STYLE = -1
RIVALS = 2 * 10 * 5 * 2 * 3
STYLE = RIVALS + 9 * 3
KITTY_START = PLAY_WEIGHTS + WORTH_WEIGHTS
ALL_WEIGHTS = KITTY_START + KITTY_STYLES * STYLE

OTHERS_NAT = 6.0 * NAT
"""This is larger than NAT because other players follow our weights only loosely."""


class Clues(NamedTuple):
    seat: int
    hidden: Ints
    """The cards whose place the seat does not know."""
    possible: Ints
    """For each seat and the pile, the set of cards that might be there."""
    kitty_style: int
    """Which set of kitty weights suits these rules, or NO_STYLE if none does."""
    opening: Ints
    """The table at the first lead. Its hands hold only the cards that have been played since."""
    plays: Ints


def kitty_features(hand: int, pile: int, suit: int, trump: int, style: int) -> tuple[int, int]:
    """Return the indexes of the two weights that rate one suit of the seat that named trumps.

    The first rates what it kept and discarded. The second rates the suit's length and strength against
    trumps.
    """
    shift = SUIT_SIZE * suit
    kept, thrown = hand >> shift & SUIT, pile >> shift & SUIT
    trumps = (hand | pile) >> SUIT_SIZE * trump & SUIT
    holding = ((10 if suit == trump else 0) + min(kept.bit_count(), 9)) * 5 + thrown.bit_count()
    kept_a_lower = 1 if kept and thrown and thrown > lowest_bit(kept) else 0
    shorter_by = max(-2, min(6, trumps.bit_count() - (kept | thrown).bit_count()))
    stronger = 0 if suit == trump else 1 if kept > trumps else 2
    start = KITTY_START + style * STYLE
    return (
        start + (holding * 2 + kept_a_lower) * 3 + min(2, thrown >> KING),
        start + RIVALS + (shorter_by + 2) * 3 + stronger,
    )


def kitty_rating(weights: Ints, table: Ints, played: int, style: int) -> int:
    rating = 0
    if style != NO_STYLE:
        hand = table[HANDS + table[NAMER]] | played
        for suit in range(4):
            holding, rivalry = kitty_features(hand, table[PILE], suit, table[TRUMP], style)
            rating += weights[holding] + weights[rivalry]
    return rating


def place_of(table: Ints, card: int) -> int:
    return (
        0 if table[HANDS] & card else 1 if table[HANDS + 1] & card else 2 if table[HANDS + 2] & card else PILE
    )


def happens(dice: Ints, chance: float) -> bool:
    return roll(dice, 1 << 20) < chance * (1 << 20)


def swap_hidden_cards(tools: Tools, table: Ints, clues: Clues, attempts: int) -> None:
    weights, dice, hidden, possible = tools.weights, tools.dice, clues.hidden, clues.possible
    played = clues.opening[HANDS + table[NAMER]]
    rating = kitty_rating(weights, table, played, clues.kitty_style)
    # With no kitty, no card is hidden by the last play of the round.
    for _ in range(attempts if len(hidden) else 0):
        one, other = 1 << hidden[roll(dice, len(hidden))], 1 << hidden[roll(dice, len(hidden))]
        here, there = place_of(table, one), place_of(table, other)
        if here != there and possible[here] & other and possible[there] & one:
            table[HANDS + here] ^= one | other
            table[HANDS + there] ^= one | other
            new_rating = kitty_rating(weights, table, played, clues.kitty_style)
            if new_rating >= rating or happens(dice, exp((new_rating - rating) / NAT)):
                rating = new_rating
            else:
                table[HANDS + here] ^= one | other
                table[HANDS + there] ^= one | other


def chance_of_the_play(tools: Tools, table: Ints, clues: Clues) -> float:
    """Return how likely the other two were to play as they did, if the cards lie as on this table."""
    replay, ratings = tools.spare, tools.ratings
    copy_table(clues.opening, replay)
    for place in range(4):
        replay[HANDS + place] |= table[HANDS + place]
    chance = 1.0
    for turn in range(len(clues.plays)):
        card = clues.plays[turn]
        if replay[TURN] != clues.seat:
            best_card(tools.weights, replay, ratings, True)
            for row in range(0, ratings[0], ROW):
                if has_card(ratings[row + EQUALS], card):
                    odds = exp(ratings[row + RATING] / OTHERS_NAT) / ratings[row + EQUALS].bit_count()
                    chance *= odds / total_odds(ratings, OTHERS_NAT)
        play_card(replay, card)
    return chance


def guess_again(tools: Tools, table: Ints, clues: Clues, swaps: int, chance: float) -> float:
    """Move the table on to the next guess, and return its `chance_of_the_play`.

    `chance` is that figure for the previous guess.
    """
    before = table[HANDS], table[HANDS + 1], table[HANDS + 2], table[PILE]
    swap_hidden_cards(tools, table, clues, swaps)
    new_chance = chance_of_the_play(tools, table, clues)
    if new_chance >= chance or happens(tools.dice, new_chance / chance):
        return new_chance
    table[HANDS], table[HANDS + 1], table[HANDS + 2], table[PILE] = before
    return chance
