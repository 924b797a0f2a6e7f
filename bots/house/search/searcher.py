"""Race the most promising choices on guesses at the hidden cards, dropping those that fall behind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from math import sqrt
from random import Random

from bots.house import heuristic
from bots.house.encoding import decode, flatten
from bots.house.engine import Engine, compiled_engine, plain_engine
from bots.house.kernel.guessing import Clues
from bots.house.offered import is_offered
from bots.house.search.candidates import Candidate, candidates
from bots.house.search.prospects import POINT, Stakes, stakes_of
from bots.house.search.view import View, view_of
from games.rules.observation import Observation
from games.rules.packs import MOST_TRICKS
from games.rules.ruleset import pack_of

HEATS = 6
WARM_UP_GUESSES = 6
"""How many guesses are thrown away, since the first deal ignores the trumps, discards and play."""
SCOUTING_GUESSES = 64
"""The most guesses used to find what a trick is worth to the match."""
SPREAD = 0.7
"""The usual standard deviation, in points, of the difference between two choices on one guess."""


@dataclass(frozen=True)
class Searcher:
    engine: Callable[[], Engine]
    rollouts: int
    """The most rounds played out for a decision with 16 tricks left.

    Later decisions get more, shorter ones.
    """
    width: int
    """How many choices are tried."""
    margin: float
    """Choices that promise this many points less than the best are not tried."""
    trust: int
    """How many guesses a choice's promise counts for."""
    swaps: int
    """How many swaps of two hidden cards are tried between one guess and the next."""
    readings: int
    """How many guesses are weighed against the play so far, for each that is used."""
    to_win: bool = False
    """Whether it plays to win the match, rather than for the round's points."""

    def choose(self, observation: Observation, rng: Random) -> list[str]:
        decision = observation["decision"]
        if decision["min"] == len(decision["options"]) or decision["max"] == 0:
            return list(decision["options"][: decision["min"]])
        if decision["type"] == "trump" and observation["rules"]["contracts"]:
            # Six cards say too little to search on, and what matters is which contracts to save for later.
            return heuristic.choose(observation, rng)
        view = view_of(observation, rng)
        ranked = candidates(plain_engine().tools(seed=0), view, decision["min"], decision["max"])
        offered = (each for each in ranked if is_offered(decode(decision["type"], each.choice), decision))
        ranked = list(islice(offered, self.width))
        if not ranked:
            return heuristic.choose(observation, rng)
        margin = self.margin * (2 if view.steps else 1)
        field = [each for each in ranked if each.promise >= ranked[0].promise - margin]
        tricks_left = pack_of(observation["rules"]).hand_size - len(observation["tricks"])
        rollouts = self.rollouts * MOST_TRICKS // max(tricks_left, 6)
        stakes = stakes_of(observation) if self.to_win and len(field) > 1 else None
        return decode(decision["type"], self._race(view, field, rollouts, stakes, rng))

    def _race(
        self, view: View, field: list[Candidate], rollouts: int, stakes: Stakes | None, rng: Random
    ) -> int:
        engine = self.engine()
        ints, tools = engine.ints, engine.tools(rng.getrandbits(64), stakes.payoffs if stakes else ())
        table, steps = ints(view.table), ints(flatten(view.steps))
        seat, hidden, possible, style, opening, plays = view.clues
        clues = Clues(seat, ints(hidden), ints(possible), style, ints(opening), ints(plays))
        totals = {each.choice: self.trust * each.promise for each in field}
        guesses, readings = 0, self.readings if plays else 0

        def score(choices: list[int], count: int) -> list[int]:
            scores = ints([0] * len(choices))
            engine.try_choices(
                tools, table, clues, steps, ints(choices), scores, (count, self.swaps, readings)
            )
            return scores

        def payoff_of_a_trick(swings: list[int]) -> float:
            """Return how much one trick usually changes the payoff, in the outcomes that are likely now."""
            count, total = min(SCOUTING_GUESSES, rollouts // HEATS), ints([0])
            scout, favourite = engine.tools(0, swings), ints([field[0].choice])
            engine.try_choices(
                scout, ints(view.table), clues, steps, favourite, total, (count, self.swaps, 0)
            )
            return max(POINT, sqrt(total[0] / count))

        # The promises and the spread are in points, so payoffs are brought to that scale.
        point = payoff_of_a_trick(stakes.swings) if stakes else 1
        for _ in range(HEATS):
            if len(totals) == 1:
                break
            if not guesses:
                score([], WARM_UP_GUESSES)
            count = max(1, rollouts // (HEATS * len(totals)))
            for choice, points in zip(totals, score(list(totals), count), strict=True):
                totals[choice] += int(points) / point
            guesses += count
            cut = max(totals.values()) - 2 * SPREAD * sqrt(guesses)
            totals = {choice: total for choice, total in totals.items() if total >= cut}
        return max(totals, key=totals.__getitem__)


SEARCH = Searcher(plain_engine, rollouts=60, width=3, margin=0.1, trust=30, swaps=30, readings=0)
EXPERT = Searcher(compiled_engine, rollouts=7500, width=8, margin=0.4, trust=120, swaps=20, readings=1)
EXPERT_TO_WIN = replace(EXPERT, to_win=True, rollouts=12000, width=12, margin=0.6)
