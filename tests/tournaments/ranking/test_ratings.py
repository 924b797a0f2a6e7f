from random import Random

import pytest

from tournaments.ranking.ratings import Ratings, meetings
from tournaments.ranking.sums import Contestant, Line

TRUTH = [0, -3, 0.5, 1, 0.75, -1]
ANCHOR = Contestant(0)


def lines(lineups, noise=lambda: 0, sign=1, faults=None):
    for table, lineup in enumerate(lineups):
        errors = [noise() for _ in lineup]
        for player, error in zip(lineup, errors, strict=True):
            edge = TRUTH[player] - sum(TRUTH[other] for other in lineup if other != player) / 2
            points = sign * (9 * edge + error - sum(errors) / 3)
            yield Line(player, 0, table, table, points, 9, (faults or {}).get(player, 0))


def values(ratings):
    return [ratings.values.get(Contestant(player)) for player in range(len(TRUTH))]


@pytest.mark.parametrize("sign", [1, -1])
def test_ratings_allow_for_who_met_whom(sign):
    lineups = [(0, 1, 2)] * 5 + [(2, 3, 4), (5, 1, 0)]
    assert values(Ratings(meetings(lines(lineups, sign=sign), sign=sign), ANCHOR)) == pytest.approx(TRUTH)


def test_faults_cost_their_bot_in_full_and_move_nobody_else():
    ratings = Ratings(meetings(lines([(0, 1, 2), (2, 3, 4), (0, 4, 5)], faults={2: -18}), sign=1), ANCHOR)
    assert values(ratings) == pytest.approx([0, -3, 0.5 - 2, 1, 0.75, -1])


def test_bots_with_no_link_to_the_anchor_have_no_rating():
    ratings = Ratings(meetings(lines([(0, 1, 2), (3, 4, 5)]), sign=1), ANCHOR)
    assert ratings.rating(Contestant(3)) is None
    assert ratings.rating(Contestant(1)).margin is None
    assert Ratings({}, ANCHOR).rating(Contestant(1)) is None


@pytest.mark.parametrize(("players", "matches"), [(3, 8), (6, 16), (6, 40)])
def test_intervals_cover_the_truth(players, matches):
    rng, covered = Random(matches), []
    for _ in range(400):
        lineups = [rng.sample(range(players), 3) for _ in range(matches)]
        ratings = Ratings(meetings(lines(lineups, lambda: rng.gauss(0, 6)), sign=1), ANCHOR)
        for player in range(1, players):
            if (rating := ratings.rating(Contestant(player))) and rating.interval:
                covered.append(abs(rating.value - TRUTH[player]) <= rating.margin)
    assert 0.93 <= sum(covered) / len(covered) <= 0.975
