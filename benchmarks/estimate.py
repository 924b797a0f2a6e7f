"""How biased and how quick a duel's estimate is, beside the score: `python -m benchmarks.estimate`.

Six unlike bots each play two of house-heuristic. A long run of scores gives each bot's known strength.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple

from benchmarks.matches import SEARCH_COMPILED, play_match, seed_for
from bots.house import heuristic
from bots.house.registry import Strategy, choose_at_random
from bots.review.evaluation.strength import lead_in_each_seat
from bots.review.evaluation.values import warm_up
from games.rules.cards import SEATS
from games.rules.observation import Observation
from games.rules.record import record_of
from games.rules.ruleset import resolve

ROUNDS = 9
RULES = {
    "no exchange": resolve({"exchange": "none", "rounds": ROUNDS}),
    "exchange": resolve({"rounds": ROUNDS}),
    "penalty": resolve({"preset": "penalty", "rounds": ROUNDS}),
}


def slips(seen: Observation, rng: Random) -> list[str]:
    """Play one card in ten at random."""
    slipped = seen["decision"]["type"] == "play" and Random(str(seen["hand"])).random() < 0.1
    return (choose_at_random if slipped else heuristic.choose)(seen, rng)


def only_plays(seen: Observation, rng: Random) -> list[str]:
    """Play the cards well, and make every other choice at random."""
    return (heuristic.choose if seen["decision"]["type"] == "play" else choose_at_random)(seen, rng)


def greedy(seen: Observation, rng: Random) -> list[str]:
    """Always play the highest card."""
    if seen["decision"]["type"] != "play":
        return heuristic.choose(seen, rng)
    return [max(seen["decision"]["options"], key=lambda card: "23456789TJQKA".index(card[0]))]


def late_search(seen: Observation, rng: Random) -> list[str]:
    """Search the last six tricks only."""
    return (SEARCH_COMPILED if len(seen["hand"]) <= 6 else heuristic.choose)(seen, rng)


BOTS: dict[str, tuple[Strategy, int]] = {
    "slips": (slips, 60),
    "search": (SEARCH_COMPILED, 16),
    "late search": (late_search, 40),
    "only plays": (only_plays, 40),
    "greedy": (greedy, 40),
    "random": (choose_at_random, 40),
}
"""Each bot, with the number of three-match sets that are scored."""
SETS_REVIEWED = 6


class Sample(NamedTuple):
    """One figure, in points a round, for each set of three matches."""

    leads: list[float]
    seconds: float

    @property
    def mean(self) -> float:
        return fmean(self.leads)

    @property
    def margin(self) -> float:
        return 2 * stdev(self.leads) / sqrt(len(self.leads))

    @property
    def seconds_a_round(self) -> float:
        return self.seconds / len(self.leads) / (3 * ROUNDS)


def measure(size: float, cell: tuple[str, str]) -> tuple[Sample, Sample]:
    """Return the bot's lead over what the heuristic scores in its place, by the score and by the estimate."""
    (bot, sets), rules = BOTS[cell[0]], RULES[cell[1]]
    scores, estimates, playing, reviewing = [], [], 0.0, 0.0
    for number in range(max(2, round(size * sets))):
        seed, started = seed_for("estimate", number), process_time()
        seatings = [[bot if other == seat else heuristic.choose for other in SEATS] for seat in SEATS]
        records = [record_of(play_match(rules, seed, each), ["", "", ""], seed) for each in seatings]
        playing += process_time() - started
        points = sum(record["totals"][seat] for seat, record in enumerate(records))
        if rules.sign < 0:  # Elsewhere, three equal bots' scores add up to nothing.
            level = record_of(play_match(rules, seed, [heuristic.choose] * 3), ["", "", ""], seed)
            points = sum(level["totals"]) - points
        scores.append(points / (3 * ROUNDS))
        if number < max(2, round(size * SETS_REVIEWED)):
            started = process_time()
            lead = lead_in_each_seat(records)
            assert lead is not None
            estimates.append(lead / (3 * ROUNDS))
            reviewing += process_time() - started
    return Sample(scores, playing), Sample(estimates, reviewing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--jobs", type=int, help="processes to use; by default, one for each core")
    arguments = parser.parse_args()
    warm_up()
    print("The variance is the estimate's, as a share of the score's. Times are processor ms a round.")
    print(f"{'':26}{'score, 95%':>14}{'estimate, 95%':>16}{'variance':>10}{'play':>7}{'review':>8}")
    cells = list(product(BOTS, RULES))
    with ProcessPoolExecutor(arguments.jobs) as pool:
        results = pool.map(partial(measure, arguments.size), cells)
        for cell, (score, estimate) in zip(cells, results, strict=True):
            share = (stdev(estimate.leads) / stdev(score.leads)) ** 2
            print(
                f"{', '.join(cell):26}{score.mean:+7.2f} ± {score.margin:.2f}"
                f"{estimate.mean:+9.2f} ± {estimate.margin:.2f}{share:10.2f}"
                f"{1000 * score.seconds_a_round:7.0f}{1000 * estimate.seconds_a_round:8.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
