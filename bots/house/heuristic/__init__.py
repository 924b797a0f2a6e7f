"""`house-heuristic`: rules of thumb for every decision.

Its play must never change, and a test pins it, because it moves for a seat that faults and because ratings
are measured from it.
"""

from random import Random

from bots.house.heuristic import calls, passing, play
from bots.house.offered import nearest_offered
from games.rules.observation import Observation

_RULES_OF_THUMB = {
    "give": passing.give,
    "return": passing.hand_back,
    "discard": passing.shed,
    "trump": calls.trump,
    "bid": calls.bid,
    "meez": calls.meez,
    "play": play.play,
}


def choose(observation: Observation, rng: Random) -> list[str]:
    decision = observation["decision"]
    return nearest_offered(_RULES_OF_THUMB[decision["type"]](observation), decision)
