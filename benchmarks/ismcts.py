"""The baseline for `house-expert`: single-observer information-set Monte Carlo tree search.

It follows Cowling, Powley and Whitehouse (2012). Each iteration deals the hidden cards at random, within
what is known for certain; descends one tree by UCB, counting how often each card was available; and plays
out. It gets the kernel's learned rollouts and its merging of equal cards. Like the published method it
searches the card play only; the heuristic does the rest.
"""

from dataclasses import dataclass
from math import log, sqrt
from random import Random
from typing import Any

import numpy as np
from numba import njit

from bots.house import compiler, heuristic
from bots.house.encoding import cards_in
from bots.house.engine import compiled_engine
from bots.house.kernel.guessing import NO_STYLE, Clues, swap_hidden_cards
from bots.house.kernel.policy import CARD, RATING, ROW, best_card, play_out
from bots.house.kernel.table import HANDS, TURN, Ints, Tools, copy_table, play_card, points
from bots.house.search.view import view_of
from games.rules.observation import Observation

CHILD, VISITS, AVAILABLE, POINTS = range(4)
SWAPS = 100


@njit
def select(tools: Tools, table: Ints, edges: Any, exploration: float) -> int:
    """Return the best rated untried card, or else the one with the highest upper confidence bound."""
    ratings = tools.ratings
    chosen, highest = best_card(tools.weights, table, ratings, True), -np.inf
    for row in range(0, ratings[0], ROW):
        card = ratings[row + CARD]
        edges[card, AVAILABLE] += 1
        visits, bound = edges[card, VISITS], 1e6 + ratings[row + RATING]
        if visits:
            bound = edges[card, POINTS] / visits + exploration * sqrt(log(edges[card, AVAILABLE]) / visits)
        if bound > highest:
            chosen, highest = card, bound
    return chosen


@njit
def search(tools: Tools, table: Ints, clues: Clues, iterations: int, exploration: float) -> int:
    tree, path = np.zeros((iterations + 1, 52, 4), np.int32), np.zeros((48, 3), np.int64)
    trial = tools.spare
    for iteration in range(1, iterations + 1):
        swap_hidden_cards(tools, table, clues, SWAPS)
        copy_table(table, trial)
        node = depth = 0
        while node != iteration and trial[HANDS + trial[TURN]]:
            card = select(tools, trial, tree[node], exploration)
            path[depth, 0], path[depth, 1], path[depth, 2] = node, card, trial[TURN]
            play_card(trial, card)
            if not tree[node, card, CHILD]:
                tree[node, card, CHILD] = iteration
            node, depth = tree[node, card, CHILD], depth + 1
        play_out(tools, trial)
        for step in range(depth):
            tree[path[step, 0], path[step, 1], VISITS] += 1
            tree[path[step, 0], path[step, 1], POINTS] += points(trial, path[step, 2])
    return int(np.argmax(tree[0, :, VISITS]))


@dataclass(frozen=True)
class TreeSearcher:
    iterations: int = 1000
    exploration: float = 2.0

    def choose(self, observation: Observation, rng: Random) -> list[str]:
        decision = observation["decision"]
        if decision["type"] != "play" or len(decision["options"]) == 1:
            return heuristic.choose(observation, rng)
        view, ints = view_of(observation, rng), compiler.ints
        seat, hidden, possible, _, opening, plays = view.clues
        clues = Clues(seat, ints(hidden), ints(possible), NO_STYLE, ints(opening), ints(plays))
        tools = compiled_engine().tools(rng.getrandbits(64))
        return cards_in(1 << search(tools, ints(view.table), clues, self.iterations, self.exploration))
