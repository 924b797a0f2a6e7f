"""Matches and positions for the house bots' tests."""

from random import Random

from benchmarks.matches import seed_for
from bots.house.registry import choose_at_random
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import resolve
from games.rules.tricks import playable


def turns(rules, number=0, choose=choose_at_random):
    """The game and the observation at each turn of a match."""
    game, rng = Game.from_seed(rules, seed_for("test", number)), Random(number)
    while game.decision:
        observation = observe(game, game.decision.seat)
        yield game, observation
        game.apply(game.decision.seat, choose(observation, rng))


def position(hand, decision="play", *, trick="", trump="S", count=1, rules=None, **changes):
    """Seat 0's observation, as the dealer in the first round, with this hand."""
    hand, trick = hand.split(), trick.split()
    options = playable(hand, trick)
    options = {"trump": list("SHDC"), "bid": list(map(str, range(17))), "meez": ["meez", "pass"]}.get(
        decision, options
    )
    return observe(Game.from_seed(resolve(rules), "00", first_dealer=0), 0) | {
        "hand": hand,
        "trump": trump,
        "trick": {"leader": -len(trick) % 3, "cards": trick},
        "decision": {"type": decision, "options": options, "min": count, "max": count},
        **changes,
    }
