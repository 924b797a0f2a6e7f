"""Sample positions, one of each decision type, with which a bot is checked."""

import random
from functools import cache

from bots.house.choosing import STAND_IN
from bots.house.registry import HOUSE_BOTS
from games.rules.decisions import DECISION_TYPES
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.rules.ruleset import resolve

_SEED = "358" * 21 + "0"
_RULE_SETS = ({"preset": "standard"}, {"preset": "penalty", "targets": "bid", "meez": True})


@cache
def sample_positions() -> list[Observation]:
    """Return one position of each decision type, under the standard rules where they have that type.

    In the position for card play, the bot must follow suit.
    """
    found: dict[str, Observation] = {}
    for options in _RULE_SETS:
        game, rng = Game.from_seed(resolve(options), _SEED), random.Random(0)
        while decision := game.decision:
            observation = observe(game, decision.seat)
            if decision.type != "play" or 1 < len(decision.options) < len(observation["hand"]):
                found.setdefault(decision.type, observation)
            game.apply(decision.seat, HOUSE_BOTS[STAND_IN].choose(observation, rng))
    return [found[decision_type] for decision_type in DECISION_TYPES]
