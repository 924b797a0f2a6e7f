"""What duplicate deals do to variance, and whether a contest's intervals hold the truth.

Variance is that of house-search's points over three matches against two of house-heuristic, one from each
seat: on three fresh seeds, over the same on one seed. Its interval is a bootstrap over the seeds.

For coverage, six bots play contest after contest, seated and ranked by the arena's own code. Each is
house-heuristic with its own share of random moves. A bot's true strength is its plain mean over all contests.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, quantiles

from benchmarks.matches import SEARCH_COMPILED, play_match, seed_for
from bots.house import heuristic
from bots.house.luck import match_luck
from bots.house.registry import choose_at_random
from games.rules.cards import SEATS
from games.rules.dealing import first_dealer
from games.rules.observation import Observation
from games.rules.ruleset import Rules, resolve
from tournaments.seating.arena import ArenaSeating
from tournaments.standings.ranking.adjusted import adjusted_estimates
from tournaments.standings.ranking.sums import Contestant, Line, add_up

# Name: rules, seeds, and the target if there is one.
VARIANCE_LINES = {
    "no exchange": (resolve({"exchange": "none"}), 300, 4.0),
    "standard": (resolve(), 300, 2.3),
    "made-bid": (resolve({"targets": "bid", "scoring": "made-bid"}), 40, None),
    "penalty": (resolve({"preset": "penalty", "rounds": 9}), 40, None),
}
RANDOM_SHARES = {1: 0, 2: 0.02, 3: 0.05, 4: 0.1, 5: 0.3, 6: 1}
CONTESTS, CONTEST_RULES, CONTEST_SITTINGS = 120, resolve({"rounds": 3}), 12


def from_each_seat(rules: Rules, name: str, number: int) -> list[Sequence[int]]:
    """Return the points from each seat for each independent part of a match. Only exchanges link rounds."""
    seed, rounds = seed_for(f"duplicate {name}", number), []
    for place in SEATS:
        # Counted from the dealer, or the gap between the targets' means would pass for variance.
        seat = (first_dealer(seed) + place) % len(SEATS)
        table = [SEARCH_COMPILED if each == seat else heuristic.choose for each in SEATS]
        rounds.append([result.scores[seat] for result in play_match(rules, seed, table).scorecard.results])
    if rules.exchange == "none" and not rules.contracts:
        return list(zip(*rounds, strict=True))
    return [[sum(scores) for scores in rounds]]


def variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) / (len(values) - 1)


def variances(seeds: Sequence[Sequence[Sequence[int]]]) -> tuple[float, float]:
    """Return the variance with fresh deals and with duplicate deals."""
    parts = list(zip(*seeds, strict=True))
    fresh = sum(variance(seat) for part in parts for seat in zip(*part, strict=True))
    return fresh, sum(variance([sum(seats) for seats in part]) for part in parts)


def report_variance(pool: ProcessPoolExecutor, name: str, size: float) -> str:
    rules, count, target = VARIANCE_LINES[name]
    seeds = list(
        pool.map(partial(from_each_seat, rules, name), range(max(10, round(size * count))), chunksize=5)
    )
    rng, rounds = Random(0), len(SEATS) * rules.round_limit
    resampled = (variances(rng.choices(seeds, k=len(seeds))) for _ in range(400))
    low, *_, high = quantiles([fresh / duplicate for fresh, duplicate in resampled], n=40)
    fresh, duplicate = variances(seeds)
    verdict = f"; target {target}×, {'met' if fresh >= target * duplicate else 'NOT met'}" if target else ""
    return (
        f"{name}, {len(seeds)} seeds: variance cut {fresh / duplicate:.2f}× ({low:.2f} to {high:.2f})"
        f"{verdict}. Spread of a round: {(fresh / rounds) ** 0.5:.2f} fresh, "
        f"{(duplicate / rounds) ** 0.5:.2f} duplicate"
    )


def blunderer(share: float, observation: Observation, rng: Random) -> list[str]:
    return (choose_at_random if rng.random() < share else heuristic.choose)(observation, rng)


def contest(deals: str, number: int) -> list[Line]:
    seating, lines = ArenaSeating({}, [], Random(number)), []
    turns = len(SEATS) if deals == "duplicate" else 1
    for first in range(0, CONTEST_SITTINGS, turns):
        for place, drawn in enumerate(seating.next_sitting(list(RANDOM_SHARES))):
            seed = seed_for(f"contest {deals} {number} {first}", 0 if turns > 1 else place)
            for turn in range(turns):
                seats, table = (*drawn[turn:], *drawn[:turn]), len(lines)
                bots = [partial(blunderer, RANDOM_SHARES[player]) for player in seats]
                card = play_match(CONTEST_RULES, seed, bots).scorecard
                luck = [0.0] * 3 if turns > 1 else match_luck(CONTEST_RULES, seed, card.results)
                lines += [
                    Line(
                        player, 0, first + turn, table, points, len(card.results), 0, own, seed * (turns > 1)
                    )
                    for player, points, own in zip(seats, card.totals, luck, strict=True)
                ]
    return lines


def report_coverage(pool: ProcessPoolExecutor, deals: str, size: float) -> str:
    contests = list(pool.map(partial(contest, deals), range(max(10, round(size * CONTESTS))), chunksize=5))
    scores = defaultdict(list)
    for line in (line for lines in contests for line in lines):
        scores[Contestant(line.player)].append(line.points / line.rounds)
    truth, hits = {who: fmean(each) for who, each in scores.items()}, defaultdict(list)
    for lines in contests:
        plain = {who: sums.moments.per_round() for who, sums in add_up(lines, sign=1).items()}
        for ranking, estimates in (("points", plain), ("adjusted", adjusted_estimates(lines, RANDOM_SHARES))):
            hits[ranking] += [abs(each.value - truth[who]) <= each.margin for who, each in estimates.items()]
    shares = ", ".join(f"{fmean(each):.1%} by {ranking}" for ranking, each in hits.items())
    return f"{deals} deals, {len(hits['points'])} intervals: the truth is in {shares}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--size", type=float, default=1, help="multiplies the numbers of seeds and of contests"
    )
    parser.add_argument("--only", default="", help="run the lines whose names contain this")
    arguments = parser.parse_args()
    reports = {name: partial(report_variance, name=name) for name in VARIANCE_LINES}
    reports |= {
        f"coverage {deals}": partial(report_coverage, deals=deals) for deals in ("duplicate", "fresh")
    }
    with ProcessPoolExecutor(2) as pool:
        for name, report in reports.items():
            if arguments.only in name:
                print(report(pool, size=arguments.size), flush=True)


if __name__ == "__main__":
    main()
