"""Rule sets and matches for the house bots' tests."""

from random import Random

from benchmarks.matches import seed_for
from bots.strategies.registry import choose_at_random
from games.rules.errors import OptionError
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.options import OPTIONS
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve


def varied_rules(count, rounds=3):
    """Every preset, and then valid random mixtures of options."""
    rng = Random(1)
    found = [resolve({"preset": preset, "rounds": rounds}) for preset in PRESETS]
    while len(found) < count:
        options = {
            name: rng.choice(list(OPTIONS[name].meanings))
            for name in ("exchange", "kitty", "kitty_order", "scoring")
        }
        options["targets"] = rng.choice(["bid", [8, 5, 3], [16, 0, 0], [0, 1, 15]])
        options["contracts"], options["meez"] = options["kitty"] == "chooser", rng.random() < 0.5
        try:
            found.append(resolve({**options, "rounds": rounds}))
        except OptionError:
            continue
    return found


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
    options = [card for card in hand if trick and card[1] == trick[0][1]] or hand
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
