"""The choices that the search tries, each with the weights' estimate of its worth before any search."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from bots.house.kernel import policy, steps
from bots.house.kernel.pulling import returnable
from bots.house.kernel.table import (
    DIFFERENCE,
    DUCKING,
    HAND_SIZE,
    HANDS,
    NAMER,
    PENALTY,
    SCORING,
    TRUMP,
    UNNAMED,
    Ints,
    Tools,
)
from bots.house.kernel.worth import TRICK, appeal, end_of_suit, hoped_for
from bots.house.search.view import View

POINTS_PER_NAT = 0.03


class Candidate(NamedTuple):
    promise: float
    """The estimated worth in points. Only the differences between candidates mean anything."""
    choice: int


def candidates(tools: Tools, view: View, least: int, most: int) -> list[Candidate]:
    """Return the candidates, best first. The decision takes from `least` to `most` options."""
    if not view.steps:
        found = _plays(tools, view.table)
    elif view.steps[0].action in (steps.NAME_TRUMP, steps.BID, steps.MEEZ):
        found = _calls(tools, view)
    else:
        found = _cards_to_pass(tools.weights, view, least, most)
    return sorted(found, reverse=True)


def _plays(tools: Tools, table: Ints) -> Iterator[Candidate]:
    ratings = tools.ratings
    policy.best_card(tools.weights, table, ratings, True)
    for row in range(0, ratings[0], policy.ROW):
        yield Candidate(
            POINTS_PER_NAT * ratings[row + policy.RATING] / policy.NAT, ratings[row + policy.CARD]
        )


def _calls(tools: Tools, view: View) -> Iterator[Candidate]:
    table, (action, seat, *_) = view.table, view.steps[0]
    hand = table[HANDS + seat]
    if action == steps.NAME_TRUMP:
        hand &= ~sum(1 << card for card in view.clues.hidden)  # Some of its own cards may be unseen.
        yield from (
            Candidate(appeal(tools.weights, table, seat, hand, suit) / TRICK, suit) for suit in range(4)
        )
        return
    usual = steps.usual_choice(tools, table, list(view.steps[0]), at=0, noise=0)
    if action == steps.MEEZ:
        yield from (Candidate(0.1 * (call == usual), call) for call in (0, 1))
    elif table[SCORING] == DIFFERENCE:
        # Try only the expected number of tricks. Under this scoring the lowest bid always scores best, so a
        # search would always make it and spoil the game.
        yield Candidate(0, usual)
    else:
        yield from (
            Candidate(-0.1 * abs(bid - usual), bid)
            for bid in range(table[HAND_SIZE] + 1)
            if abs(bid - usual) <= 2
        )


def _cards_to_pass(weights: Ints, view: View, least: int, most: int) -> Iterator[Candidate]:
    table, (action, seat, other, keep) = view.table, view.steps[0]
    hand = table[HANDS + seat]
    pool = returnable(table, seat, other, keep) if action == steps.HAND_BACK else hand
    trumps = range(4) if table[TRUMP] == UNNAMED and seat == table[NAMER] else [table[TRUMP]]
    for cards in {cards for count in range(least, most + 1) for cards in _ends_of_suits(table, pool, count)}:
        after = hand ^ cards
        rating = max(appeal(weights, table, seat, after, trump) for trump in trumps)
        if action == steps.TRADE:
            # The receiver holds the cards hoped for about half of the time.
            hope = hoped_for(hand, cards)
            kept = max(appeal(weights, table, seat, hand, trump) for trump in trumps)
            rating = (kept + max(appeal(weights, table, seat, hope, trump) for trump in trumps)) // 2
        yield Candidate(rating / TRICK, cards)


def _ends_of_suits(table: Ints, hand: int, count: int) -> Iterator[int]:
    """Yield each way to take `count` cards from the low ends of the suits.

    If the scoring can punish tricks, also yield each way to take them from the high ends.
    """
    ends = (False, True) if table[SCORING] in (PENALTY, DUCKING) else (False,)
    for suits in combinations_with_replacement(range(4), count):
        for from_top in ends:
            cards = sum(end_of_suit(hand, suit, taken, from_top) for suit, taken in Counter(suits).items())
            if cards.bit_count() == count:
                yield cards
