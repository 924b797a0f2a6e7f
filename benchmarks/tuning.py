"""Learn the kernel's weights by self-play: `python -m benchmarks.tuning OUTPUT`.

Card play is learned by policy gradient: at each turn every distinct card is played out on the true deal,
and the ratings move towards the cards that did better. Hand worth is a regression on the tricks taken.
The kitty's weights learn to tell a true deal from the same deal with two cards swapped.

To retrain the search bots, write to bots/house/weights.gz. Luck has its own weights, which never change.
"""

import argparse
import gzip
from collections.abc import Iterator
from math import exp, log, sqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from rich.progress import track

from bots.house import compiler, encoding, luck
from bots.house.engine import Engine
from bots.house.kernel import rollouts
from bots.house.kernel.guessing import ALL_WEIGHTS, NO_STYLE, kitty_features, kitty_rating, place_of
from bots.house.kernel.policy import (
    CARD,
    FEATURE_COUNT,
    FEATURES,
    NAT,
    RATING,
    ROW,
    likely_card,
    play_out,
    total_odds,
)
from bots.house.kernel.steps import DISCARD, NAME_TRUMP, STEP, SWAP, take_step, usual_choice
from bots.house.kernel.table import (
    ALL_CARDS,
    HANDS,
    NAMER,
    NO_SUIT,
    PENALTY,
    PILE,
    SCORING,
    TRUMP,
    TURN,
    UNNAMED,
    WON,
    Ints,
    Tools,
    copy_table,
    play_card,
    points,
    random_card,
    random_cards,
    roll,
)
from bots.house.kernel.worth import TRICK, suit_features, worth, worth_role
from games.rules.cards import MISERE, NO_TRUMPS
from games.rules.ruleset import resolve
from games.rules.scorecard import Scorecard

ENTROPY = 0.02
"""The points that a nat of variety is worth. It keeps second-best cards in play, and so still learning."""
PLAY_RATE, WORTH_RATE, KITTY_RATE = 0.25, 0.15, 0.1
ROUNDS_PER_SHARE = 200

# Rules, the contract, and shares of the rounds.
CURRICULUM: tuple[tuple[dict[str, Any], str | None, int], ...] = (
    ({"preset": "standard"}, None, 10),
    ({"preset": "classic"}, None, 1),
    ({"preset": "nine-five-two"}, None, 1),
    ({"preset": "penalty"}, None, 3),
    ({"preset": "penalty", "targets": "bid", "meez": True}, None, 1),
    ({"preset": "polish"}, "S", 1),
    ({"preset": "polish"}, NO_TRUMPS, 1),
    ({"preset": "polish"}, MISERE, 1),
)


class Learner(NamedTuple):
    tools: Tools
    exact: Any
    """The weights before rounding."""
    squares: Any
    """Each weight's sum of squared gradients, for AdaGrad."""


@njit
def nudge(learner: Learner, index: int, gradient: float, rate: float) -> None:
    learner.squares[index] += gradient * gradient
    learner.exact[index] += rate * gradient / sqrt(learner.squares[index])
    learner.tools.weights[index] = round(learner.exact[index])


@njit
def learn_play(learner: Learner, table: Ints, pace: float) -> None:
    tools, gains = learner.tools, np.zeros(16)
    ratings, trial = tools.ratings, tools.spare
    while table[HANDS + table[TURN]]:
        card = likely_card(tools, table, float(NAT))
        if ratings[0] > ROW:
            odds, mean = total_odds(ratings, float(NAT)), 0.0
            for row in range(0, ratings[0], ROW):
                copy_table(table, trial)
                play_card(trial, ratings[row + CARD])
                play_out(tools, trial)
                chance = exp(ratings[row + RATING] / NAT) / odds
                gain = points(trial, table[TURN]) / (2 if table[SCORING] == PENALTY else 1)
                gains[row // ROW] = gain - ENTROPY * log(chance)
                mean += chance * gains[row // ROW]
            for row in range(0, ratings[0], ROW):
                gradient = exp(ratings[row + RATING] / NAT) / odds * (gains[row // ROW] - mean)
                for column in range(row + FEATURES, row + FEATURES + FEATURE_COUNT):
                    nudge(learner, ratings[column], gradient, pace * PLAY_RATE * NAT)
        play_card(table, card)


@njit
def learn_worth(learner: Learner, table: Ints, pace: float) -> None:
    finished, weights = learner.tools.spare, learner.tools.weights
    copy_table(table, finished)
    play_out(learner.tools, finished)
    for seat in range(3):
        hand = table[HANDS + seat]
        for trump in (table[TRUMP], UNNAMED):
            if trump != UNNAMED or (seat != table[NAMER] and table[TRUMP] != NO_SUIT):
                error = finished[WON + seat] - worth(weights, table, seat, hand, trump) / TRICK
                for suit in range(4):
                    for index in suit_features(hand, suit, trump, worth_role(table, seat, trump)):
                        nudge(learner, index, error, pace * WORTH_RATE * TRICK)


@njit
def learn_kitty(learner: Learner, table: Ints, style: int, pace: float) -> None:
    tools, swapped = learner.tools, learner.tools.spare
    hidden = ALL_CARDS ^ table[HANDS + (table[NAMER] + 1) % 3]
    one, other = 1 << random_card(tools.dice, hidden), 1 << random_card(tools.dice, hidden)
    copy_table(table, swapped)
    swapped[HANDS + place_of(table, one)] ^= one ^ other
    swapped[HANDS + place_of(table, other)] ^= one ^ other
    lead = kitty_rating(tools.weights, table, 0, style) - kitty_rating(tools.weights, swapped, 0, style)
    doubt = 1 / (1 + exp(lead / NAT))
    for suit in range(4):
        true = kitty_features(table[HANDS + table[NAMER]], table[PILE], suit, table[TRUMP], style)
        false = kitty_features(swapped[HANDS + table[NAMER]], swapped[PILE], suit, table[TRUMP], style)
        for feature in range(2):
            if true[feature] != false[feature]:
                nudge(learner, true[feature], doubt, pace * KITTY_RATE * NAT)
                nudge(learner, false[feature], -doubt, pace * KITTY_RATE * NAT)


@njit
def deal_and_prepare(tools: Tools, table: Ints, steps: Ints, whims: int) -> None:
    """Reach the first lead, with this percentage of the discards and trumps chosen oddly."""
    rollouts.deal_the_rest(tools.dice, table)
    for at in range(0, len(steps), STEP):
        choice, odd = usual_choice(tools, table, steps, at, 0), roll(tools.dice, 100) < whims
        if odd and steps[at] in (DISCARD, SWAP):
            kept = random_cards(tools.dice, choice, roll(tools.dice, choice.bit_count()))
            rest = table[HANDS + steps[at + 1]] ^ kept
            choice = kept | random_cards(tools.dice, rest, choice.bit_count() - kept.bit_count())
        elif odd and steps[at] == NAME_TRUMP and roll(tools.dice, 2):
            choice = roll(tools.dice, 4)
        take_step(tools.dice, table, steps, at, choice)


@njit
def practise(learner: Learner, empty: Any, steps: Ints, style: int, rounds: int, pace: float) -> None:
    for _ in range(rounds):
        for _ in range(3 if empty[SCORING] != PENALTY else 0):
            table = empty.copy()
            deal_and_prepare(learner.tools, table, steps, 30)
            learn_worth(learner, table, pace)
        table = empty.copy()
        deal_and_prepare(learner.tools, table, steps, 8)
        for _ in range(20 if style != NO_STYLE else 0):
            learn_kitty(learner, table, style, pace)
        learn_play(learner, table, pace)


def lessons() -> Iterator[tuple[Ints, Ints, int, int]]:
    for options, contract, shares in CURRICULUM:
        scorecard = Scorecard(resolve(options), first_dealer=0)
        table, steps = (
            encoding.empty_table(scorecard, contract),
            encoding.flatten(encoding.script(scorecard, [])),
        )
        style = encoding.kitty_style(scorecard.rules, contract or "S")
        yield compiler.ints(table), compiler.ints(steps), style, shares * ROUNDS_PER_SHARE


def learn(passes: int) -> bytes:
    weights = np.zeros(ALL_WEIGHTS, "<i2")
    tools = Engine(weights, compiler.ints, rollouts.try_choices, rollouts.replay).tools(seed=1)
    learner = Learner(tools, np.zeros(ALL_WEIGHTS), np.ones(ALL_WEIGHTS))
    for done in track(range(passes), "Learning"):
        for lesson in lessons():
            practise(learner, *lesson, min(1.0, 2 * (1 - done / passes)))
    return gzip.compress(weights.tobytes(), mtime=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="where to write the weights")
    parser.add_argument(
        "--passes", type=int, default=200, help="passes over the curriculum, of 3,800 rounds each"
    )
    arguments = parser.parse_args()
    if arguments.output.resolve() == luck.WEIGHTS_FILE.resolve():
        parser.error("stored luck rests on that file; the bots' weights are in weights.gz beside it")
    arguments.output.write_bytes(learn(arguments.passes))


if __name__ == "__main__":
    main()
