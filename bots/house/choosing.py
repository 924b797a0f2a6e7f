"""House bots' thinking, as functions that can be sent to another process."""

import random
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace

from bots.house.registry import HOUSE_BOTS
from games.rules import dealing
from games.rules.decisions import Decision, check_choice
from games.rules.game import Game, Position
from games.rules.observation import Observation, observe
from games.rules.state import RoundState

STAND_IN = "house-heuristic"
SPARES = ("house-spare-1", "house-spare-2")
"""The stand-in under other names, so that every seat in an arena has a row of its own in the standings."""

HOUSE_PLAYERS = HOUSE_BOTS | {
    handle: replace(HOUSE_BOTS[STAND_IN], handle=handle, summary=f"Plays as {STAND_IN}, to make up a table.")
    for handle in SPARES
}


class HouseBotError(Exception):
    """A house bot raised an exception or chose illegally. Create this inside the `except` block."""

    def __init__(self, handle: str, choices: Sequence[tuple[int, list[str]]] = ()) -> None:
        super().__init__(handle)
        self.handle = handle
        self.choices = list(choices)
        """The seats and choices that `play_rounds` had played before the failure."""
        self.trace = traceback.format_exc()
        """The traceback as text, which can be sent from another process."""

    def __str__(self) -> str:
        return f"{self.handle} could not choose a move."


def house_rng(seed: str, version: int) -> random.Random:
    return random.Random(dealing.draw(seed, f"house:{version}"))


def choose(handle: str, observation: Observation, rng_seed: int, to_win: bool = False) -> list[str]:
    return legal_choice(handle, observation, random.Random(rng_seed), to_win)


def legal_choice(
    handle: str, observation: Observation, rng: random.Random, to_win: bool = False
) -> list[str]:
    try:
        decision = Decision.from_observation(observation)
        choice = HOUSE_PLAYERS[handle].strategy(to_win)(observation, rng)
        return check_choice(decision, choice, observation["hand"])
    except Exception as error:
        raise HouseBotError(handle) from error


def play_rounds(
    position: Position, handles: Sequence[str], seconds: float, to_win: bool = False
) -> list[RoundState]:
    """Play three house bots to the end of the match, or of the round in which time runs out.

    It returns the finished rounds whole, so that the caller need not referee them a second time.
    """
    game = Game.resume(position)
    rng = house_rng(position.seed, position.version)
    bots = [HOUSE_PLAYERS[handle].strategy(to_win) for handle in handles]
    until = time.thread_time() + seconds
    choices: list[tuple[int, list[str]]] = []
    while game.decision and (game.round.moves or not choices or time.thread_time() < until):
        seat = game.decision.seat
        if not game.round.moves:  # Seed each round anew, so that play does not depend on where it resumed.
            rng = house_rng(position.seed, game.version)
        try:
            choices.append((seat, game.apply(seat, bots[seat](observe(game, seat), rng)).choice))
        except Exception as error:
            raise HouseBotError(handles[seat], choices) from error
    return [replace(state, cached_views={}) for state in game.rounds if state.result]
