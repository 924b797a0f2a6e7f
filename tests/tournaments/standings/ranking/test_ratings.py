from random import Random

import pytest

from tournaments.standings.ranking.ratings import Ratings, meetings
from tournaments.standings.ranking.sums import Contestant, Line, add_up

TRUTH = [0, -3, 0.5, 1, 0.75, -1]
ANCHOR = Contestant(0)


def lines(lineups, noise=lambda: 0, sign=1, faults=None):
    for table, lineup in enumerate(lineups):
        errors = [noise() for _ in lineup]
        for player, error in zip(lineup, errors, strict=True):
            edge = TRUTH[player] - sum(TRUTH[other] for other in lineup if other != player) / 2
            points = sign * (9 * edge + error - sum(errors) / 3)
            yield Line(player, 0, table, table, points, 9, (faults or {}).get(player, 0))


def fit(played, sign=1):
    played = list(played)
    faults = {who: sums.fault_moments for who, sums in add_up(played, sign=sign).items()}
    return Ratings(meetings(played, sign=sign), ANCHOR, faults)


def values(ratings):
    return [ratings.values.get(Contestant(player)) for player in range(len(TRUTH))]


@pytest.mark.parametrize("sign", [1, -1])
def test_ratings_allow_for_who_met_whom(sign):
    lineups = [(0, 1, 2)] * 5 + [(2, 3, 4), (5, 1, 0)]
    assert values(fit(lines(lineups, sign=sign), sign)) == pytest.approx(TRUTH)


def test_faults_cost_their_bot_in_full_and_move_nobody_else():
    ratings = fit(lines([(0, 1, 2), (2, 3, 4), (0, 4, 5)], faults={2: -18}))
    assert values(ratings) == pytest.approx([0, -3, 0.5 - 2, 1, 0.75, -1])


@pytest.mark.parametrize("sign", [1, -1])
def test_meeting_a_bot_on_its_bad_day_gains_nothing(sign):
    played = [
        line._replace(fault_points=-sign * 45) if line.player == 2 and line.table >= 6 else line
        for line in lines([(0, 1, 2)] * 6 + [(2, 3, 4)] * 3 + [(0, 4, 5)], sign=sign)
    ]
    ratings = fit(played, sign)
    assert values(ratings) == pytest.approx([0, -3, 0.5 - 5 / 3, 1, 0.75, -1])
    # Three of nine matches at 5 a round: Student's t for 8 degrees, times a standard error of 2.5 / 3.
    assert ratings.rating(Contestant(2)).margin == pytest.approx(2.306 * 2.5 / 3, rel=0.01)
    assert ratings.rating(Contestant(3)).margin == pytest.approx(0, abs=1e-4)


def test_bots_with_no_link_to_the_anchor_have_no_rating():
    ratings = fit(lines([(0, 1, 2), (3, 4, 5)]))
    assert ratings.rating(Contestant(3)) is None
    assert ratings.rating(Contestant(1)).margin is None
    assert fit([]).rating(Contestant(1)) is None


@pytest.mark.parametrize(("players", "matches"), [(3, 8), (6, 16), (6, 40)])
@pytest.mark.slow
def test_intervals_cover_the_truth(players, matches):
    rng, covered = Random(matches), []
    for _ in range(400):
        lineups = [rng.sample(range(players), 3) for _ in range(matches)]
        ratings = fit(lines(lineups, lambda: rng.gauss(0, 6)))
        for player in range(1, players):
            if (rating := ratings.rating(Contestant(player))) and rating.interval:
                covered.append(abs(rating.value - TRUTH[player]) <= rating.margin)
    assert 0.93 <= sum(covered) / len(covered) <= 0.975
