"""Fit the figures in `bots/house/search/prospects.py` to quick self-play: `python -m benchmarks.prospects`.

Lists are by position in the next round, from its dealer leftwards.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from bots.house.encoding import empty_table, flatten, script
from bots.house.engine import compiled_engine
from bots.house.kernel.policy import NAT
from games.rules.cards import leftwards
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import Scorecard

Floats = NDArray[np.float64]


def self_play(rules: Rules, rounds: int) -> list[Scorecard]:
    engine, matches = compiled_engine(), []
    tools = engine.tools(seed=1)
    while rounds > 0:
        card = Scorecard(rules, first_dealer=0)
        while not card.is_over:
            table, steps = empty_table(card, None), flatten(script(card, card.debts()))
            over = engine.ints([0, 0, 0])
            engine.replay(tools, engine.ints(table), engine.ints(steps), over, 1, 0, 0.3 * NAT)
            card.report([target + int(each) for target, each in zip(card.targets(), over, strict=True)])
        matches.append(card)
        rounds -= len(card.results)
    return matches


def fit_chances(features: Floats, won: Floats) -> Floats:
    """Return the weights with which a softmax over the three seats best predicts the winner."""
    weights = np.zeros(features.shape[2])
    for _ in range(8):
        odds = np.exp(features @ weights)
        chances = odds / odds.sum(axis=1, keepdims=True)
        centred = features - np.einsum("ns,nsf->nf", chances, features)[:, None]
        curvature = np.einsum("ns,nsf,nsg->fg", chances, centred, centred)
        weights += np.linalg.lstsq(curvature, np.einsum("ns,nsf->f", won, centred))[0]
    return weights


def report(preset: str, rounds: int) -> None:
    rules = resolve({"preset": preset})
    matches, rows = self_play(rules, rounds), []
    for card in matches:
        totals, winners = np.zeros(3), card.winners()
        for played, result in enumerate(card.results[:-1], start=1):
            totals = totals + result.scores
            won = [(seat in winners) / len(winners) for seat in range(3)]
            row = np.array([totals, result.scores, won, [rules.round_limit - played] * 3])
            rows.append(row[:, list(leftwards(result.dealer + 1))])
    totals, over, winner, left = np.array(rows).transpose(1, 0, 2)
    seats = np.broadcast_to(np.eye(3), (len(rows), 3, 3))
    print(f"{preset}: {len(matches)} matches")
    if rules.winning_tricks:
        terms = (np.ones_like(over), over, np.maximum(over, 0) ** 2)
        weights = fit_chances(np.dstack([seats * term[..., None] for term in terms]), winner).reshape(3, 3)
        for name, row in zip(("position", "overtrick", "squared"), weights, strict=True):
            print(f"  {name}", row.round(3))
        return
    for count in range(1, 8):
        chosen = left[:, 0] == count
        weights = fit_chances(np.dstack([totals, over, seats])[chosen], winner[chosen])
        print(f"  {count} left: point {weights[0]:.3f}, then in points:", (weights[1:] / weights[0]).round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40000)
    rounds = parser.parse_args().rounds
    for preset in ("standard", "classic"):
        report(preset, rounds)


if __name__ == "__main__":
    main()
