"""Compiled rollouts beside OpenSpiel's: `python -m benchmarks.rollouts`.

A rollout here is a whole round: the deal, then 48 cards. OpenSpiel plays at random, driven from Python.
The kernel is timed playing at random too, and with the learned play that its searches use.
"""

import argparse
from collections.abc import Callable
from functools import partial
from random import Random
from time import process_time

import pyspiel
from numba import njit

from bots.house import compiler
from bots.house.encoding import empty_table
from bots.house.engine import compiled_engine
from bots.house.kernel.policy import play_out
from bots.house.kernel.rollouts import deal_the_rest
from bots.house.kernel.table import (
    HANDS,
    IN_TRICK,
    SUIT_LED,
    TURN,
    WON,
    Ints,
    Tools,
    copy_table,
    play_card,
    random_card,
    suit_cards,
)
from games.rules.ruleset import resolve
from games.rules.scorecard import Scorecard

TARGET = 50


def open_spiel_rollouts(count: int) -> None:
    game, rng = pyspiel.load_game("oh_hell(players=3,num_tricks_fixed=16)"), Random(1)
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))


@njit
def playable(table: Ints) -> int:
    hand = table[HANDS + table[TURN]]
    following = hand & suit_cards(table[SUIT_LED])
    return following if following and table[IN_TRICK] else hand


@njit
def kernel_rollouts(tools: Tools, empty: Ints, learned: bool, count: int) -> int:
    """Returns the first seat's tricks, so that the compiler cannot drop the work."""
    table, tricks = tools.spare, 0
    for _ in range(count):
        copy_table(empty, table)
        deal_the_rest(tools.dice, table)
        if learned:
            play_out(tools, table)
        else:
            for _ in range(48):
                play_card(table, random_card(tools.dice, playable(table)))
        tricks += table[WON]
    return tricks


def per_second(run: Callable[[int], object], count: int) -> float:
    run(1)
    started = process_time()
    run(count)
    return count / (process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of rollouts")
    count = max(1, round(20_000 * parser.parse_args().size))
    baseline = per_second(open_spiel_rollouts, count)
    print(f"{'OpenSpiel oh_hell, random play':36}{baseline:12,.0f} a second")
    empty = compiler.ints(empty_table(Scorecard(resolve(), first_dealer=0), "S"))
    rollouts = partial(kernel_rollouts, compiled_engine().tools(seed=1), empty)
    for name, learned in (("Compiled kernel, random play", False), ("Compiled kernel, learned play", True)):
        rate = per_second(partial(rollouts, learned), TARGET * count)
        print(f"{name:36}{rate:12,.0f} a second{rate / baseline:8.0f}× (target {TARGET}×)")


if __name__ == "__main__":
    main()
