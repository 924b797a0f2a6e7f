"""How strong the house bots are: `python -m benchmarks.strength`.

A bot plays two copies of an opponent, on each deal from all three seats. Its edge is its points a round
less the table's average (which is zero except under penalty scoring), signed so that more is better.
"""

import argparse
from dataclasses import dataclass, field
from random import Random
from time import process_time
from typing import Any, NamedTuple

from benchmarks.ismcts import TreeSearcher
from benchmarks.matches import SEARCH_COMPILED, edge, play_match, seed_for
from bots.house import HOUSE_BOTS
from bots.house.registry import Strategy
from games.rules.observation import Observation
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve

PLAYERS: dict[str, Strategy] = {
    **{handle.removeprefix("house-"): bot.choose for handle, bot in HOUSE_BOTS.items()},
    "search-compiled": SEARCH_COMPILED,
    "ismcts": TreeSearcher().choose,
}
RULES: dict[str, dict[str, Any]] = {
    "no-exchange": {"exchange": "none", "rounds": 1},
    **{preset: {"preset": preset, "rounds": 18 if preset == "polish" else 6} for preset in PRESETS},
}


class Line(NamedTuple):
    bot: str
    opponent: str
    rules: str
    rounds: int
    """How many rounds are played from each seat, at size 1."""
    target: float = 0

    @property
    def name(self) -> str:
        return f"{self.bot}/{self.opponent}/{self.rules}"


LINES = (
    Line("heuristic", "random", "no-exchange", 2000, target=2.6),
    *(Line("heuristic", "random", preset, 360) for preset in PRESETS),
    Line("search", "heuristic", "no-exchange", 20, target=0.45),
    Line("search-compiled", "heuristic", "no-exchange", 600, target=0.45),
    *(Line("search-compiled", "heuristic", preset, 120) for preset in PRESETS),
    Line("expert", "heuristic", "no-exchange", 40, target=0.75),
    Line("expert", "ismcts", "no-exchange", 40, target=0.35),
    Line("ismcts", "heuristic", "no-exchange", 40),
    *(Line("expert", "heuristic", preset, 12) for preset in PRESETS),
)


@dataclass
class Stopwatch:
    strategy: Strategy
    seconds: list[float] = field(default_factory=list)

    def __call__(self, observation: Observation, rng: Random) -> list[str]:
        started = process_time()
        choice = self.strategy(observation, rng)
        self.seconds.append(process_time() - started)
        return choice


def report(line: Line, size: float, purpose: str) -> str:
    rules, bot = resolve(RULES[line.rules]), Stopwatch(PLAYERS[line.bot])
    play_match(resolve({"rounds": 1}), seed_for("compile", 0), [bot.strategy, *[PLAYERS[line.opponent]] * 2])
    matches = max(2, round(size * line.rounds / rules.round_limit))
    result = edge(bot, PLAYERS[line.opponent], rules, matches, purpose)
    target = f"{line.target:+.2f}" if line.target else ""
    return (
        f"{line.name:40}{matches * rules.round_limit:7}{result.value:+8.2f} ± {result.margin:<5.2f}"
        f"{target:>7}{1000 * sum(bot.seconds) / len(bot.seconds):9.2f}{1000 * max(bot.seconds):9.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--only", default="", help="run the lines whose names contain this")
    parser.add_argument("--deals", default="measure", help="any word; each gives different deals")
    arguments = parser.parse_args()
    print(f"{'bot/opponent/rules':40}{'deals':>7}{'edge, 95%':>16}{'target':>7}{'ms/move':>9}{'most ms':>9}")
    for line in LINES:
        if arguments.only in line.name:
            print(report(line, arguments.size, arguments.deals), flush=True)


if __name__ == "__main__":
    main()
