"""Seating one sitting so that players sit with those whom they have met least this season."""

from collections.abc import Sequence
from itertools import combinations, permutations
from random import Random

from tournaments.seating.field import Seating, split
from tournaments.seating.past import Past

_REPEAT_TONIGHT = 10_000
"""The cost of meeting twice in one night. It outweighs any number of meetings on other nights."""
_TABLES_COMPARED = 8
"""A table swaps players only with tables this near to it in the list, which keeps a large night quick."""

Costs = dict[int, dict[int, int]]


def mix(
    players: Sequence[int], sizes: list[int], history: Sequence[Seating], past: Past, rng: Random
) -> list[list[int]]:
    """Return tables that no swap of two players improves."""
    costs = {player: dict(past.met[player]) for player in players}
    for table in (table for seating in history for table in seating.tables):
        for one, other in permutations(table, 2):
            if one in costs:
                costs[one][other] = costs[one].get(other, 0) + _REPEAT_TONIGHT
    tables = split(rng.sample(list(players), len(players)), sizes)
    pairs = [
        (one, other)
        for (here, one), (there, other) in combinations(enumerate(tables), 2)
        if there - here <= _TABLES_COMPARED
    ]
    while sum(_swap_if_better(one, other, costs) for one, other in pairs):
        pass
    return tables


def _swap_if_better(one: list[int], other: list[int], costs: Costs) -> bool:
    """Make the best swap between two tables if any swap helps, and return whether a swap was made."""
    moves_back = [_cost_of_moving(costs[rival], other, one) for rival in other]
    least, best = 0, None
    for here, player in enumerate(one):
        mine = costs[player]
        move = _cost_of_moving(mine, one, other)
        for there, rival in enumerate(other):
            change = move + moves_back[there] - 2 * mine.get(rival, 0)
            if change < least:
                least, best = change, (here, there)
    if best:
        here, there = best
        one[here], other[there] = other[there], one[here]
    return best is not None


def _cost_of_moving(costs: dict[int, int], home: list[int], away: list[int]) -> int:
    change = 0
    for player in away:
        change += costs.get(player, 0)
    for player in home:
        change -= costs.get(player, 0)
    return change
