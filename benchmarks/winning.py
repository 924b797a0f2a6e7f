"""How often the expert wins when it plays to win: `python -m benchmarks.winning`.

It meets two experts that play for points, on each deal from all three seats, so level is a third.

`won` counts the matches. `by rounds` is steadier, but rests on `winning_chances`. It plays each round a
second time, for points in all three seats, and adds up the differences in the chance of winning.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from time import process_time
from typing import TypedDict

from benchmarks.matches import seed_for
from bots.house import HOUSE_BOTS
from bots.house.search import EXPERT, EXPERT_TO_WIN
from bots.house.search.prospects import winning_chances
from bots.house.search.searcher import Searcher
from games.rules.cards import SEATS
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import resolve
from tournaments.standings.ranking.intervals import Moments

PRESETS = ("classic", "standard")
TARGET = 0.37
HEADINGS = "rules       deals         won, 95%         by rounds  target  ms/move  for points"


class Outcome(TypedDict):
    """One deal's sums over its three matches."""

    run: str
    wins: float
    gain: float
    """What playing to win added to the chance of winning, round by round."""
    seconds: list[float]
    """The processor time of the expert that plays to win, and then of its opponents."""
    moves: list[int]


@dataclass
class Deal:
    seed: str
    known: dict[object, tuple[list[str], float]] = field(default_factory=dict)
    """The choices made for points, and their times. They ignore the totals, so the matches can share them."""

    def play_round(self, game: Game, players: Sequence[Searcher]) -> list[tuple[int, float]]:
        """Play one round, and return the seat and processor time of each move."""
        state, debts, times = game.round, tuple(game.scorecard.debts()), []
        while game.decision and game.round is state:
            seat = game.decision.seat
            key = (state.number, debts, *(tuple(move.choice) for move in state.moves))
            known = {} if players[seat].to_win else self.known
            if key not in known:
                # Both ways of playing get the same guesses, so that they seldom part by chance.
                rng, seen = Random(f"{self.seed}:{state.number}:{len(state.moves)}"), observe(game, seat)
                started = process_time()
                known[key] = players[seat].choose(seen, rng), process_time() - started
            choice, seconds = known[key]
            game.apply(seat, choice)
            times.append((seat, seconds))
        return times


def play_deal(run: str, preset: str, seed: str, bot: Searcher, opponent: Searcher) -> Outcome:
    deal, outcome = Deal(seed), Outcome(run=run, wins=0, gain=0, seconds=[0, 0], moves=[0, 0])
    for seat in SEATS:
        game = Game.from_seed(resolve({"preset": preset}), seed)
        while not game.is_over:
            twin = Game.resume(game.position(seed))
            for mover, seconds in deal.play_round(
                game, [bot if each == seat else opponent for each in SEATS]
            ):
                outcome["seconds"][mover != seat] += seconds
                outcome["moves"][mover != seat] += 1
            deal.play_round(twin, [opponent] * 3)
            outcome["gain"] += winning_chances(game.scorecard)[seat] - winning_chances(twin.scorecard)[seat]
        winners = game.scorecard.winners()
        outcome["wins"] += (seat in winners) / len(winners)
    return outcome


def summary(preset: str, outcomes: Sequence[Outcome]) -> str:
    line = f"{preset:10}{len(outcomes):7}"
    for wins in ([each["wins"] for each in outcomes], [1 + each["gain"] for each in outcomes]):
        share = Moments.of((each, len(SEATS)) for each in wins).per_round()
        assert share is not None
        line += f"{share.value:9.1%} ± {share.margin:<6.1%}"
    own, others = (
        1000 * sum(each["seconds"][side] for each in outcomes) / sum(each["moves"][side] for each in outcomes)
        for side in (0, 1)
    )
    return f"{line}{TARGET:7.0%}{own:9.2f}{others:12.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10, help="deals for each preset; at least 2")
    parser.add_argument("--budget", type=float, default=0.04, help="multiplies both sides' trials")
    parser.add_argument("--deals", default="measure", help="any word; each gives different deals")
    parser.add_argument("--only", choices=PRESETS)
    parser.add_argument("--file", type=Path, help="keeps each deal's result, so that a stopped run resumes")
    arguments = parser.parse_args()
    if arguments.count < 2:
        parser.error("an interval needs at least two deals")
    bot, opponent = (
        replace(each, rollouts=round(each.rollouts * arguments.budget)) for each in (EXPERT_TO_WIN, EXPERT)
    )
    HOUSE_BOTS["house-expert"].warm_up()
    lines = arguments.file.read_text().splitlines() if arguments.file and arguments.file.exists() else []
    kept = {outcome["run"]: outcome for outcome in map(json.loads, lines)}
    outcomes: dict[str, list[Outcome]] = {each: [] for each in PRESETS if arguments.only in (None, each)}
    for number in range(arguments.count):
        for preset, played in outcomes.items():
            run = f"{preset}/{arguments.budget}/{arguments.deals}/{number}"
            seed = seed_for(f"{arguments.deals}/{preset}", number)
            played.append(kept.get(run) or play_deal(run, preset, seed, bot, opponent))
            if arguments.file and run not in kept:
                with arguments.file.open("a") as file:
                    print(json.dumps(played[-1]), file=file)
    print(HEADINGS)
    for preset, played in outcomes.items():
        print(summary(preset, played))


if __name__ == "__main__":
    main()
