from itertools import count
from random import Random

import pytest

from tournaments.standings.ranking.adjusted import adjusted_estimates
from tournaments.standings.ranking.sums import Contestant, Line

ROUNDS = 9


def play(tables, strengths, rng=None):
    """Each seat scores its strength less the mean of its opponents', and luck that sums to nothing."""
    lines, numbers = [], count()
    for table, number in zip(tables, numbers, strict=False):
        worth = [ROUNDS * strengths[player] + (rng.gauss(0, 4) if rng else 0) for player in table]
        lines += [
            Line(player, 0, number, number, own - (sum(worth) - own) / 2, ROUNDS)
            for player, own in zip(table, worth, strict=True)
        ]
    return lines


def truth(strengths):
    total, others = sum(strengths.values()), len(strengths) - 1
    return {player: own - (total - own) / others for player, own in strengths.items()}


def test_easy_opponents_earn_nothing():
    strengths = {1: 1.0, 2: 0.5, 3: 0.4, 4: -2.0, 5: -2.0}
    lines = play([(3, 4, 5)] * 6 + [(1, 2, 3), (1, 2, 4)], strengths)
    found = {who.player: each.value for who, each in adjusted_estimates(lines, strengths).items()}
    assert found == pytest.approx(truth(strengths))


def test_faults_cost_their_own_bot_and_earn_its_opponents_nothing():
    strengths = dict.fromkeys(range(1, 5), 0)
    lines = play([(1, 2, 3), (1, 2, 4), (2, 3, 4)], strengths)
    lines[0] = lines[0]._replace(fault_points=-18)
    found = adjusted_estimates(lines, strengths)
    assert [found[Contestant(player)].value for player in strengths] == pytest.approx([-1, 0, 0, 0])


def test_groups_that_never_met_have_no_intervals():
    strengths = dict.fromkeys(range(1, 7), 0)
    found = adjusted_estimates(play([(1, 2, 3), (4, 5, 6)] * 3, strengths, Random(1)), strengths)
    assert [each.margin for each in found.values()] == [None] * 6


@pytest.mark.parametrize(("players", "sittings"), [(3, 6), (12, 5)])
def test_intervals_cover_the_truth_nineteen_times_in_twenty(players, sittings):
    rng, covered = Random(2), []
    for _ in range(1200 // players):
        strengths = {player: rng.gauss(0, 1) for player in range(1, players + 1)}
        orders = [rng.sample(list(strengths), players) for _ in range(sittings)]
        tables = [order[first : first + 3] for order in orders for first in range(0, players, 3)]
        for who, each in adjusted_estimates(play(tables, strengths, rng), strengths).items():
            covered.append(abs(each.value - truth(strengths)[who.player]) <= each.margin)
    assert 0.93 < sum(covered) / len(covered) < 0.97
