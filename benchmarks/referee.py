"""The referee beside OpenSpiel's Oh Hell: random play, with an observation for every move."""

from collections.abc import Callable
from random import Random
from time import process_time

import pyspiel

from benchmarks.matches import seed_for
from benchmarks.service import report
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import resolve

ROUNDS = 1800


def referee_moves(rng: Random) -> int:
    moves, rules = 0, resolve()
    for number in range(ROUNDS // rules.round_limit):
        game = Game.from_seed(rules, seed_for("speed", number))
        while game.decision:
            seat = game.decision.seat
            decision = observe(game, seat)["decision"]
            options, count = decision["options"], decision["min"]
            game.apply(seat, [rng.choice(options)] if count == 1 else rng.sample(options, count))
            moves += 1
    return moves


def open_spiel_moves(rng: Random) -> int:
    moves, game = 0, pyspiel.load_game("oh_hell(players=3,num_tricks_fixed=16)")
    for _ in range(ROUNDS):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.information_state_string()
                moves += 1
            state.apply_action(rng.choice(state.legal_actions()))
    return moves


def moves_a_second(play: Callable[[Random], int]) -> float:
    started = process_time()
    return play(Random(1)) / (process_time() - started)


if __name__ == "__main__":
    report("Referee", moves_a_second(referee_moves), moves_a_second(open_spiel_moves), "moves a second", 1)
