"""Games with chosen cards, and games played at random."""

import random
from contextlib import suppress

from games.rules.dealing import Deal
from games.rules.errors import OptionError
from games.rules.game import Game
from games.rules.options import OPTIONS, Choice, Number, Switch, Targets
from games.rules.packs import FULL_PACK, PACKS
from games.rules.presets import PRESETS
from games.rules.ruleset import CONDITIONS, PARTNERSHIP_ROUNDS, resolve
from games.rules.scorecard import Scorecard


def rules(preset="standard", **options):
    return resolve({"preset": preset, **options})


def deal_with(*hands, kitty="", pack=FULL_PACK):
    """These cards first in each hand. The others fill up in deck order: seat 0, 1, 2, then the kitty."""
    piles = [hand.split() for hand in (*hands, "", "", "")[:3]] + [kitty.split()]
    rest = [card for card in pack.cards if not any(card in pile for pile in piles)]
    for pile, size in zip(piles, [pack.hand_size] * 3 + [pack.kitty_size], strict=True):
        while len(pile) < size:
            pile.append(rest.pop(0))
    return Deal(piles[:3], piles[3])


def game_after(rule_set, tricks, deal=None, first_dealer=0, **report):
    """Round 2, after a round 1 in which each seat took these tricks."""
    scorecard = Scorecard(rule_set, first_dealer)
    scorecard.report(tricks, **report)
    return Game(
        rule_set, lambda number: deal or deal_with(pack=PACKS[rule_set.pack]), first_dealer, scorecard.results
    )


def move(game, choice=None):
    """Make a move for the seat on turn: these space-separated options, or else the last on offer."""
    decision = game.decision
    last = decision.options[len(decision.options) - decision.max :]
    return game.apply(decision.seat, last if choice is None else choice.split())


def advance_to(game, decision_type):
    while game.decision.type != decision_type:
        move(game)


def random_choice(decision, rng):
    return rng.sample(decision.options, rng.randint(decision.min, decision.max))


def play_out(game, rng):
    while game.decision:
        game.apply(game.decision.seat, random_choice(game.decision, rng))
    return game


def values_to_try(option):
    """A new kind of option must be given its values here."""
    match option:
        case Choice():
            return list(option.meanings)
        case Switch():
            return [False, True]
        case Number():
            return [option.least, option.most]
        case Targets():
            return ["bid", (16, 0, 0), (5, 5, 6), (0, 1, 15), (10, 0, 0), (3, 3, 4)]
    raise NotImplementedError(option.name)


# The endings are chosen apart from the rest, to keep matches short.
VALUES = {
    name: values_to_try(option)
    for name, option in OPTIONS.items()
    if name not in ("rounds", "max_rounds", *CONDITIONS)
}


def random_rules(rng, most_rounds=3, **fixed):
    """A valid mixture from the table of options, with these ones fixed."""
    endings = [
        {"rounds": most_rounds},
        {"play_to": 6, "max_rounds": most_rounds},
        {"winning_tricks": 9, "max_rounds": most_rounds},
    ]
    for _ in range(10_000):
        options = {name: rng.choice(values) for name, values in VALUES.items() if rng.random() < 0.45} | fixed
        [ending] = rng.choices(endings, (6, 2, 2))
        if options.get("partnership"):
            if "partnership" not in fixed and rng.random() < 0.7:
                continue
            ending = {"rounds": PARTNERSHIP_ROUNDS}
        with suppress(OptionError):
            return rules(rng.choice(list(PRESETS)), **ending | options)
    raise AssertionError(f"No valid rules have {fixed}.")


def varied_rules(count, rounds=3, **fixed):
    """Every preset, then mixtures: at least `count` rule sets, with every value of every option not fixed."""
    rng = random.Random(1)
    found = [rules(preset, rounds=rounds, **fixed) for preset in PRESETS]
    for name, values in VALUES.items():
        for value in values:
            if name not in fixed and all(getattr(each, name) != value for each in found):
                found.append(random_rules(rng, rounds, **fixed, **{name: value}))
    if not fixed:  # Few random mixtures suit the short pack.
        short = [{"exchange": "free", "targets": "bid"}, {"exchange": "highest", "must_trump": True}]
        found += [rules("three-two-five", rounds=rounds, **options) for options in short]
    return found + [random_rules(rng, rounds, **fixed) for _ in range(count - len(found))]


def seeded(number):
    """A random source, and a match's seed."""
    rng = random.Random(number)
    return rng, rng.randbytes(32).hex()
