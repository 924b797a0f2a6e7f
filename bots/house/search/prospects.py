"""What each way that a round can end is worth to a seat's chance of winning the match.

The figures come from `python -m benchmarks.prospects`. Tuples run from the highest target to the lowest.
"""

import json
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import permutations
from math import ceil, exp, sqrt
from typing import NamedTuple

from bots.house.kernel.table import OUTCOMES, Ints, outcome
from bots.house.luck import CARRIED_OVER
from bots.house.search.view import scorecard_of
from games.rules.cards import MISERE, SEATS
from games.rules.observation import Observation
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import RoundResult, Scorecard
from games.rules.scoring import score_round

WIN = 10_000
POINT = 10
"""A point has a small payoff of its own, so that play stays sensible once the match is decided."""

_STANDARD_EDGES = (1.7, -2.1, 0.4)
"""What each position usually scores under `standard`. Other rules' positions are taken to be level."""
_OUTRIGHT_RATE = 0.1
"""The share of rounds in which somebody takes `winning_tricks`."""
_OUTRIGHT_POSITION = (0.2, 0.0, 0.0)
_OUTRIGHT_OVERTRICK = (0.14, 0.11, 0.07)
"""What a position, and each overtrick brought to it, add to the log odds of an outright win in `classic`."""
_OUTRIGHT_SQUARED = (0.03, 0.0, 0.01)
"""What the square of those overtricks adds. Several together help the dealer most."""
_WEIGHT_OF_A_POINT, _ROUNDS_OF_DOUBT = 0.7, 0.8
"""A point adds its weight, over the root of these rounds and those left, to the log odds of winning."""
_STAKES_DEPEND_ON = ("rules", "history", "dealer", "seat", "targets")


class Stakes(NamedTuple):
    """What a round's outcomes bring one seat, in tables indexed by the kernel's `outcome`."""

    points: Ints
    """The round's score, signed so that more is better."""
    chances: Ints
    """The chance of winning the match, out of `WIN`."""
    payoffs: Ints
    """What the search plays for: the chance, and a little for each point."""
    swings: Ints
    """The mean square of the change in payoff when the seat takes one trick more or fewer."""


def stakes_of(observation: Observation) -> Stakes | None:
    """Return what the round's outcomes are worth to the seat, or None while calls may change the targets."""
    rules = Rules.restore(observation["rules"])
    if (rules.bidding or rules.meez) and observation["decision"]["type"] != "play":
        return None
    trump = MISERE if observation["trump"] == MISERE else None  # No other trumps change the scoring.
    return _stakes(json.dumps({name: observation[name] for name in _STAKES_DEPEND_ON} | {"trump": trump}))


def winning_chances(card: Scorecard) -> list[float]:
    """Return each seat's chance of winning, after at least one round. A shared win is divided."""
    if winners := card.winners():
        return [(seat in winners) / len(winners) for seat in SEATS]
    rules, last = card.rules, card.results[-1]
    left = rules.round_limit - len(card.results)
    if rules.play_to is not None:
        left = min(left, ceil((rules.play_to - max(card.totals)) / 2))
    wants_strong_cards = rules.scoring == "difference" and not rules.bidding
    carried = CARRIED_OVER[rules.exchange] if wants_strong_cards and card.debts() else 0
    by_target, on_total, outright = card.by_higher_target(), [], []
    for seat in SEATS:
        position, over = by_target.index(seat), last.tricks_won[seat] - last.targets[seat]
        expected = rules.sign * card.totals[seat] + carried * over
        if _has_standard_edges(rules):
            expected += sum(_STANDARD_EDGES[(position - ahead) % 3] for ahead in range(left % 3))
        on_total.append(_WEIGHT_OF_A_POINT * expected / sqrt(left + _ROUNDS_OF_DOUBT))
        bought = over * carried / CARRIED_OVER["highest"]
        outright.append(_outright_log_odds(position, bought))
    lasts = (1 - _OUTRIGHT_RATE) ** left if rules.winning_tricks else 1
    return [
        lasts * by_total + (1 - lasts) * by_tricks
        for by_total, by_tricks in zip(_shares(on_total), _shares(outright), strict=True)
    ]


def _outright_log_odds(position: int, overtricks: float) -> float:
    return (
        _OUTRIGHT_POSITION[position]
        + _OUTRIGHT_OVERTRICK[position] * overtricks
        + _OUTRIGHT_SQUARED[position] * max(overtricks, 0) ** 2
    )


@lru_cache(maxsize=256)
def _stakes(round_as_json: str) -> Stakes:
    seen = json.loads(round_as_json)
    card, seat, targets, trump = scorecard_of(seen), seen["seat"], seen["targets"], seen["trump"]
    rules, stakes = card.rules, Stakes(*([0] * OUTCOMES for _ in Stakes._fields))
    counts = range(rules.hand_size + 1)
    slots = {(a, b, c): outcome(a, b) for a in counts for b in counts if (c := rules.hand_size - a - b) >= 0}
    for tricks, slot in slots.items():
        after, scores = copy(card), score_round(rules, targets, tricks, trump)
        after.results = card.results[:]
        after.add(RoundResult(card.dealer, trump, targets, list(tricks), scores))
        stakes.points[slot] = rules.sign * scores[seat]
        stakes.chances[slot] = round(WIN * winning_chances(after)[seat])
        stakes.payoffs[slot] = stakes.chances[slot] + POINT * stakes.points[slot]
    shifts = [shift for shift in permutations((-1, 0, 1)) if shift[seat]]
    for (first, second, third), slot in slots.items():
        near = [slots[each] for a, b, c in shifts if (each := (first + a, second + b, third + c)) in slots]
        squares = [(stakes.payoffs[each] - stakes.payoffs[slot]) ** 2 for each in near]
        stakes.swings[slot] = sum(squares) // len(squares)
    return stakes


@lru_cache
def _has_standard_edges(rules: Rules) -> bool:
    standard = resolve({"preset": "standard"})
    options = ("targets", "kitty", "kitty_order", "scoring")
    return all(getattr(rules, option) == getattr(standard, option) for option in options)


def _shares(log_odds: Sequence[float]) -> list[float]:
    most = max(log_odds)
    odds = [exp(each - most) for each in log_odds]
    return [each / sum(odds) for each in odds]
