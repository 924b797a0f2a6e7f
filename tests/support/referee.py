"""Games with chosen cards, and games played at random."""

import random

from games.rules.cards import DECK
from games.rules.dealing import Deal
from games.rules.errors import OptionError
from games.rules.game import Game
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from games.rules.scorecard import Scorecard


def rules(preset="standard", **options):
    return resolve({"preset": preset, **options})


def deal_with(*hands, kitty=""):
    """These cards first in each hand. The others fill up in deck order: seat 0, 1, 2, then the kitty."""
    piles = [hand.split() for hand in (*hands, "", "", "")[:3]] + [kitty.split()]
    rest = [card for card in DECK if not any(card in pile for pile in piles)]
    for pile, size in zip(piles, (16, 16, 16, 4), strict=True):
        while len(pile) < size:
            pile.append(rest.pop(0))
    return Deal(piles[:3], piles[3])


def game_after(rule_set, tricks, deal=None, first_dealer=0, **report):
    """Round 2, after a round 1 in which each seat took these tricks."""
    card = Scorecard(rule_set, first_dealer)
    card.report(tricks, **report)
    return Game(rule_set, lambda number: deal or deal_with(), first_dealer, card.results)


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


def random_rules(rng, most_rounds=3):
    values = {
        "targets": ["bid", "bid", [16, 0, 0], [5, 5, 6], [0, 8, 8]],
        "exchange": ["free", "highest", "highest-optional", "none"],
        "kitty": ["dealer", "trailing", "ranked"],
        "kitty_order": ["take-discard-trump", "trump-take-discard", "trump-discard-take"],
        "meez": [True],
        "scoring": ["difference", "made-bid", "penalty"],
    }
    endings = [
        {"rounds": most_rounds},
        {"play_to": 6, "max_rounds": most_rounds},
        {"winning_tricks": 9, "max_rounds": most_rounds},
        {"rounds": 9, "partnership": True},
    ]
    while True:
        options = {name: rng.choice(choices) for name, choices in values.items() if rng.random() < 0.35}
        try:
            return rules(rng.choice(list(PRESETS)), **options, **rng.choices(endings, (6, 2, 2, 1))[0])
        except OptionError:
            continue


def seeded(number):
    """A random source, and a match's seed."""
    rng = random.Random(number)
    return rng, rng.randbytes(32).hex()
