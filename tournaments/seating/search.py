"""Tabu search that swaps players between tables until as few pairs as possible meet again."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

from tournaments.seating.field import Seating

Plan = list[list[list[int]]]

# Effort is the number of swaps evaluated, not a time, so that a seed always gives the same seating.
_EFFORT = 400_000
_EFFORT_PER_SWAP = 400
_CLASHES_PER_STEP = 12
_TABU_STEPS = (3, 10)


def untangle(plan: Plan, history: Sequence[Seating], rng: Random) -> Plan:
    """Return the plan with the fewest repeats that swapping players within each sitting can find.

    A pair's second meeting costs 1, its third 2 more, and so on, which spreads the unavoidable repeats.
    """
    search = _Search(plan, history)
    best, lowest, cost = search.snapshot(), 0, 0
    swaps = sum(len(one) * len(other) for tables in plan for one, other in combinations(tables, 2))
    effort = min(_EFFORT, _EFFORT_PER_SWAP * swaps)
    while effort > 0 and (clashes := search.clashes()):
        sample = rng.sample(clashes, min(len(clashes), _CLASHES_PER_STEP))
        cost += search.make_best_swap(sample, lowest - cost, rng)
        effort -= len(sample) * len(search.met)
        if cost < lowest:
            best, lowest = search.snapshot(), cost
    return best


class _Search:
    def __init__(self, plan: Plan, history: Sequence[Seating]) -> None:
        self.plan = [[list(table) for table in tables] for tables in plan]
        players = sorted({player for tables in plan for table in tables for player in table})
        self.met = {player: Counter[int]() for player in players}
        past = [table for seating in history for table in seating.tables]
        for table in (*past, *(table for tables in plan for table in tables)):
            for one, other in combinations([player for player in table if player in self.met], 2):
                self._meet(one, other, 1)
        self.tabu_until: Counter[tuple[int, int]] = Counter()
        self.step = 0

    def snapshot(self) -> Plan:
        return [[list(table) for table in tables] for tables in self.plan]

    def clashes(self) -> list[tuple[int, list[int], int]]:
        """Return the sitting, table and player of each seat that is part of a repeated meeting."""
        return [
            (sitting, table, player)
            for sitting, tables in enumerate(self.plan)
            for table in tables
            for pair in combinations(table, 2)
            if self.met[pair[0]][pair[1]] > 1
            for player in pair
        ]

    def make_best_swap(self, clashes: list[tuple[int, list[int], int]], record: int, rng: Random) -> int:
        """Make the best swap and return its change in cost.

        A player who has just moved may move again only if the change is lower than `record`.
        """
        self.step += 1
        swaps: list[tuple[int, list[int], int, list[int], int]] = []
        least = None
        for sitting, home, player in clashes:
            mine = self.met[player]
            mates = [mate for mate in home if mate != player]
            freed = sum(mine[mate] - 1 for mate in mates)
            resting = self.tabu_until[sitting, player] > self.step
            for away in self.plan[sitting]:
                if away is home:
                    continue
                joined = sum(mine.get(rival, 0) for rival in away) + len(away) - 1 - freed
                for rival in away:
                    theirs = self.met[rival]
                    change = joined - mine.get(rival, 0)
                    for mate in mates:
                        change += theirs.get(mate, 0)
                    for mate in away:
                        change -= theirs.get(mate, 0)
                    if least is not None and change > least:
                        continue
                    if change >= record and (resting or self.tabu_until[sitting, rival] > self.step):
                        continue
                    if change != least:
                        swaps, least = [], change
                    swaps.append((sitting, home, player, away, rival))
        if least is None:
            return 0
        sitting, home, player, away, rival = rng.choice(swaps)
        for table, leaver, joiner in ((home, player, rival), (away, rival, player)):
            self._replace(table, leaver, joiner)
            self.tabu_until[sitting, leaver] = self.step + rng.randint(*_TABU_STEPS)
        return least

    def _replace(self, table: list[int], leaver: int, joiner: int) -> None:
        for mate in table:
            if mate != leaver:
                self._meet(leaver, mate, -1)
                self._meet(joiner, mate, 1)
        table[table.index(leaver)] = joiner

    def _meet(self, one: int, other: int, times: int) -> None:
        self.met[one][other] += times
        self.met[other][one] += times
