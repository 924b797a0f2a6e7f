"""What the luck adjustment does to variance, bias and intervals: `python -m benchmarks.luck`.

Variance is that of a seat's match total, raw over adjusted. Bias is the first seat's mean luck a round.
Coverage is how often a seat's interval over a short run of matches holds the truth, which is exactly zero
when three copies of one bot play rules whose scores add up to zero.
"""

import argparse
from statistics import fmean, pvariance
from time import process_time
from typing import NamedTuple

from benchmarks.matches import SEARCH_COMPILED, play_match, seed_for
from bots.house import heuristic
from bots.house.engine import compiled_engine, plain_engine
from bots.house.luck import match_luck
from bots.house.registry import Strategy, choose_at_random
from games.rules.cards import SEATS
from games.rules.ruleset import Rules, resolve
from tournaments.standings.ranking.intervals import Moments

MATCHES_PER_INTERVAL = 12
TABLES: dict[str, list[Strategy]] = {
    "heuristic": [heuristic.choose] * 3,
    "search": [SEARCH_COMPILED] * 3,
    "mixed": [SEARCH_COMPILED, heuristic.choose, choose_at_random],
}


class Line(NamedTuple):
    name: str
    rules: Rules
    table: str
    matches: int
    target: float | None = None


LINES = (
    Line("no exchange", resolve({"exchange": "none"}), "heuristic", 600, target=2.5),
    Line("standard", resolve(), "heuristic", 600, target=1.6),
    Line("no exchange", resolve({"exchange": "none"}), "search", 60),
    Line("standard", resolve(), "search", 60),
    Line("standard", resolve(), "mixed", 120),
    *(
        Line(preset, resolve({"preset": preset, "rounds": rounds}), "heuristic", 120)
        for preset, rounds in (
            ("classic", 9),
            ("nine-five-two", 9),
            ("polish", 18),
            ("penalty", 9),
            ("three-two-five", 9),
            ("turkish", 9),
        )
    ),
    Line("made-bid", resolve({"targets": "bid", "scoring": "made-bid"}), "heuristic", 120),
)


def covers_zero(totals: list[float], rounds: int) -> bool:
    estimate = Moments.of((total, rounds) for total in totals).per_round()
    assert estimate is not None
    return abs(estimate.value) <= (estimate.margin or 0)


def report(line: Line, size: float) -> str:
    rounds, matches = line.rules.round_limit, max(MATCHES_PER_INTERVAL, round(size * line.matches))
    points, lucks = [], []
    for number in range(matches):
        seed = seed_for(f"luck {line.name} {line.table}", number)
        card = play_match(line.rules, seed, TABLES[line.table]).scorecard
        points.append(card.totals)
        lucks.append(match_luck(line.rules, seed, card.results))
    raw = [[totals[seat] for totals in points] for seat in SEATS]
    adjusted = [
        [totals[seat] - luck[seat] for totals, luck in zip(points, lucks, strict=True)] for seat in SEATS
    ]
    cut = sum(map(pvariance, raw)) / sum(map(pvariance, adjusted))
    bias = Moments.of((luck[0], rounds) for luck in lucks).per_round()
    assert bias is not None
    coverage = ""
    if line.table != "mixed" and line.rules.scoring == "difference":
        starts = range(0, matches - MATCHES_PER_INTERVAL + 1, MATCHES_PER_INTERVAL)
        hits = [
            covers_zero(seat[at : at + MATCHES_PER_INTERVAL], rounds) for seat in adjusted for at in starts
        ]
        coverage = f"{fmean(hits):.1%} of {len(hits)}"
    return (
        f"{line.name:15}{line.table:11}{matches:8}{cut:14.2f}{line.target or '':>8}"
        f"{bias.value:+9.3f} ± {bias.margin:.3f}{coverage:>16}"
    )


def report_cost() -> str:
    rules, seed = resolve(), seed_for("luck cost", 0)
    results = play_match(rules, seed, TABLES["heuristic"]).scorecard.results
    costs = []
    for engine in (compiled_engine(), plain_engine()):
        started = process_time()
        match_luck(rules, seed, results, engine)
        costs.append(1000 * (process_time() - started))
    return "A nine-round match takes {:.0f} ms compiled and {:.0f} ms in plain Python.".format(*costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of matches")
    parser.add_argument("--only", default="", help="run the lines whose rules' names contain this")
    arguments = parser.parse_args()
    print(
        f"{'rules':15}{'players':11}{'matches':>8}{'variance cut':>14}{'target':>8}"
        f"{'bias, 95%':>17}{'coverage':>16}"
    )
    for line in LINES:
        if arguments.only in line.name:
            print(report(line, arguments.size), flush=True)
    print(report_cost())


if __name__ == "__main__":
    main()
