"""How accurate, sensitive and quick the review is: `python -m benchmarks.review`.

Each figure stands beside its target, and beside what the scores themselves show.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import sqrt
from random import Random
from statistics import fmean, stdev, variance
from time import process_time
from typing import NamedTuple

from benchmarks.matches import SEARCH_COMPILED, edge, play_match, seed_for
from bots.house import HOUSE_BOTS, heuristic
from bots.house.registry import Strategy, choose_at_random
from bots.review.evaluation.effort import ROUGH, THOROUGH, Effort
from bots.review.evaluation.judging import MISTAKE, judge
from bots.review.evaluation.match import review_match
from bots.review.evaluation.values import is_forced, value_choices, warm_up
from games.rules.cards import SEATS
from games.rules.dealing import first_dealer
from games.rules.game import Game, Position
from games.rules.observation import Observation, observe
from games.rules.presets import PRESETS
from games.rules.record import Record, record_of
from games.rules.replay import choices
from games.rules.ruleset import Rules, resolve

NO_EXCHANGE = resolve({"exchange": "none", "rounds": 1})
PLAYERS: dict[str, Strategy] = {
    "random": choose_at_random,
    "heuristic": heuristic.choose,
    "search": SEARCH_COMPILED,
    "expert": HOUSE_BOTS["house-expert"].choose,
}
SCREEN = replace(THOROUGH, name="screen", contenders=1, picking=10)
YARDSTICK = replace(SCREEN, name="yardstick", measuring=2000)
"""It finds a planted choice's real cost, from ten times as many guesses as the review, all new."""


class Pairing(NamedTuple):
    bot: str
    opponent: str
    duel_deals: int
    own_rounds: int
    """How many rounds are reviewed in the bot's seat. A more erratic player needs more."""
    their_rounds: int


PAIRINGS = (
    Pairing("random", "heuristic", 1000, 420, 60),
    Pairing("search", "heuristic", 400, 90, 120),
    Pairing("expert", "heuristic", 40, 36, 60),
    Pairing("heuristic", "random", 1000, 90, 180),
)


class Sample:
    """A figure for each round, kept by target, since the seats are unequal."""

    def __init__(self) -> None:
        self.by_target: defaultdict[int, list[float]] = defaultdict(list)

    @property
    def mean(self) -> float:
        return fmean(map(fmean, self.by_target.values()))

    @property
    def variance(self) -> float:
        return fmean(map(variance, self.by_target.values()))

    @property
    def squared_error(self) -> float:
        return self.variance / sum(map(len, self.by_target.values()))


class Side:
    def __init__(self) -> None:
        self.lost, self.scored = Sample(), Sample()

    def add(self, record: Record, seat: int) -> None:
        """Return the review's figure for one seat of a one-round match, skipping the other seats."""
        found = (judge(seen, move.choice) for seen, move in choices(record) if move.seat == seat)
        target = record["rounds"][0]["targets"][seat]
        self.lost.by_target[target].append(sum(each["loss"] or 0 for each in found if each))
        self.scored.by_target[target].append(record["totals"][seat])


def recorded(rules: Rules, seed: str, players: Sequence[Strategy]) -> Record:
    return record_of(play_match(rules, seed, players), ["", "", ""], seed)


def reviewed_sides(pairing: Pairing, size: float) -> tuple[Side, Side]:
    own, theirs = Side(), Side()
    own_rounds, their_rounds = (max(6, round(size * n)) for n in (pairing.own_rounds, pairing.their_rounds))
    for number in range(max(own_rounds, their_rounds)):
        seed = seed_for("review gap", number)
        seat = (first_dealer(seed) + number) % 3
        players = [PLAYERS[pairing.bot if other == seat else pairing.opponent] for other in SEATS]
        record = recorded(NO_EXCHANGE, seed, players)
        if number < own_rounds:
            own.add(record, seat)
        if number < their_rounds:
            theirs.add(record, (seat + 1) % 3)
            theirs.add(record, (seat + 2) % 3)
    return own, theirs


def gaps(size: float) -> None:
    print("One bot against two of another, under standard without the exchange.")
    print("Targets: the gaps within 0.2; and, for competent players, a fifth of the rounds that scores need.")
    print(f"{'bot/opponent':20}{'duel, 95%':>16}{'review, 95%':>16}{'apart':>7}{'share of the rounds':>21}")
    for pairing in PAIRINGS:
        deals = max(2, round(size * pairing.duel_deals))
        duel = edge(PLAYERS[pairing.bot], PLAYERS[pairing.opponent], NO_EXCHANGE, deals, "review duel")
        own, theirs = reviewed_sides(pairing, size)
        gap = theirs.lost.mean - own.lost.mean
        margin = 2 * sqrt(own.lost.squared_error + theirs.lost.squared_error)
        # The rounds needed to tell two players apart go as the variance over the square of the gap.
        by_review = (own.lost.variance + theirs.lost.variance) / gap**2
        by_scores = (own.scored.variance + theirs.scored.variance) / duel.value**2
        share = "" if "random" in pairing[:2] else f"{by_review / by_scores:.2f}"
        print(
            f"{pairing.bot + '/' + pairing.opponent:20}{duel.value:+9.2f} ± {duel.margin:.2f}"
            f"{gap:+9.2f} ± {margin:.2f}{abs(gap - duel.value):7.2f}{share:>21}",
            flush=True,
        )


def order(size: float) -> None:
    print("Points lost a round at one table. Target: random, then heuristic, then search.")
    names = ("random", "heuristic", "search")
    for preset in PRESETS:
        rules = resolve({"preset": preset, "rounds": 6})
        lost: dict[str, list[float]] = {name: [] for name in names}
        for number in range(max(1, round(size * 3))):
            seated = [names[(seat + number) % 3] for seat in SEATS]
            record = recorded(rules, seed_for("review order", number), [PLAYERS[name] for name in seated])
            for name, summary in zip(seated, review_match(record)["seats"], strict=True):
                lost[name].append(summary["points_lost_per_round"] or 0)
        means = [fmean(lost[name]) for name in names]
        figures = "".join(f"{name:>11} {mean:5.2f}" for name, mean in zip(names, means, strict=True))
        print(
            f"{preset:15}{figures}   {'right' if means == sorted(means, reverse=True) else 'WRONG'}",
            flush=True,
        )


class Planted(NamedTuple):
    position: Position
    seen: Observation
    choice: list[str]


def planted_choices() -> Iterator[Planted]:
    """Choices made at random, each at a position from the heuristic's own play under standard."""
    for number in count():
        seed = seed_for("review blunders", number)
        game, rng = Game.from_seed(resolve({"rounds": 2}), seed), Random(seed)
        while game.decision:
            seen = observe(game, game.decision.seat)
            if rng.random() < 0.25 and not is_forced(seen):
                yield Planted(game.position(seed), seen, choose_at_random(seen, rng))
            game.apply(game.decision.seat, heuristic.choose(seen, rng))


def cost(planted: Planted, effort: Effort) -> tuple[float, list[str]]:
    """Return how far a choice falls short of the best one, and the best one."""
    values = value_choices(planted.seen, planted.choice, effort).values
    own = next(value for value in values if set(value["choice"]) == set(planted.choice))
    return values[0]["worth"] - own["worth"], values[0]["choice"]


def real_score(planted: Planted, choice: list[str]) -> int:
    """Return the seat's score with the true cards, when the search plays the rest for everyone."""
    game, rng, seat = Game.resume(planted.position), Random(0), planted.seen["seat"]
    state = game.round
    game.apply(seat, choice)
    while state.result is None and game.decision:
        game.apply(game.decision.seat, SEARCH_COMPILED(observe(game, game.decision.seat), rng))
    assert state.result
    return state.result.scores[seat]


def is_flagged(planted: Planted) -> bool:
    judgement = judge(planted.seen, planted.choice)
    return judgement is not None and judgement["verdict"] == MISTAKE


def blunders(size: float) -> None:
    wanted = max(2, round(size * 150))
    found, costs, real_costs = [], [], []
    false_alarms: list[bool] = []
    for planted in planted_choices():
        is_harmless = cost(planted, SCREEN)[0] < 0.2  # Most are, and an exact cost is slow to find.
        if is_harmless and len(false_alarms) >= wanted // 2:
            continue
        points, best = cost(planted, YARDSTICK)
        if points >= 0.5:
            found.append(is_flagged(planted))
            costs.append(points)
            real_costs.append(real_score(planted, best) - real_score(planted, planted.choice))
        elif points < 0.05 and set(best) != set(planted.choice):
            false_alarms.append(is_flagged(planted))
        if len(found) == wanted:
            break
    print(f"Found {sum(found)} of {wanted} planted blunders of half a point or more. Target: nine in ten.")
    print(
        f"They cost {fmean(costs):.2f} by the yardstick, and {fmean(real_costs):.2f} "
        f"± {2 * stdev(real_costs) / sqrt(wanted):.2f} when played out with the true cards."
    )
    print(f"Called {sum(false_alarms)} of {len(false_alarms)} harmless second-best choices mistakes.")


def speed(size: float) -> None:
    players = [heuristic.choose] * 3
    records = [
        recorded(resolve(), seed_for("review speed", n), players) for n in range(max(1, round(size * 5)))
    ]

    def seconds(record: Record, effort: Effort) -> float:
        started = process_time()
        review_match(record, effort)
        return process_time() - started

    times = [seconds(record, THOROUGH) for record in records]
    print(
        f"Nine rounds take {fmean(times):.1f} s of processor time, and {max(times):.1f} at most. Target: 3."
    )
    print(f"A rough review, in plain Python, takes {seconds(records[0], ROUGH):.0f} s.")


PARTS = {part.__name__: part for part in (gaps, order, blunders, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; it may be repeated")
    arguments = parser.parse_args()
    warm_up()
    for name in arguments.only or PARTS:
        PARTS[name](arguments.size)
        print(flush=True)


if __name__ == "__main__":
    main()
