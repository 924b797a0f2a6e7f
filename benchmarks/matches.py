"""Whole matches between house bots, in memory."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from bots.house.engine import compiled_engine
from bots.house.registry import Strategy
from bots.house.search import SEARCH
from games.rules.cards import SEATS
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import Rules
from tournaments.standings.ranking.intervals import Estimate, Moments

SEARCH_COMPILED = replace(SEARCH, engine=compiled_engine).choose
"""It makes the same choices as `house-search`, thirty times as fast."""


def seed_for(purpose: str, number: int) -> str:
    """Each purpose has its own deals, so that no bot is measured on the deals that tuned it."""
    return hashlib.sha256(f"{purpose}:{number}".encode()).hexdigest()


def play_match(rules: Rules, seed: str, players: Sequence[Strategy]) -> Game:
    game, rng = Game.from_seed(rules, seed), Random(seed)
    while game.decision:
        seat = game.decision.seat
        game.apply(seat, players[seat](observe(game, seat), rng))
    return game


def edge(bot: Strategy, opponent: Strategy, rules: Rules, matches: int, purpose: str) -> Estimate:
    """Return the bot's points a round above the table's average, playing each match from all three seats."""
    moments = Moments()
    for number in range(matches):
        points = 0.0
        for seat in SEATS:
            players = [bot if other == seat else opponent for other in SEATS]
            totals = play_match(rules, seed_for(purpose, number), players).scorecard.totals
            points += rules.sign * (totals[seat] - sum(totals) / 3)
        moments.add(points, 3 * rules.round_limit)
    estimate = moments.per_round()
    assert estimate is not None
    return estimate
