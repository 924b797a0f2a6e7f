from random import Random

import pytest

from tournaments.standings.ranking.intervals import Estimate, Moments, student_t, too_close_to_call


@pytest.mark.parametrize(
    ("degrees", "value"), [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (10**6, 1.96)]
)
def test_student_t_matches_the_tables(degrees, value):
    assert student_t(degrees) == pytest.approx(value, rel=1e-3)


def test_an_interval_worked_by_hand():
    estimate = Moments.of([(3, 3), (6, 3), (9, 3)]).per_round()
    assert estimate.interval == pytest.approx((2 - 4.3027 / 3**0.5, 2 + 4.3027 / 3**0.5))


def test_too_few_matches_give_no_interval():
    assert Moments().per_round() is None
    assert Moments.of([(6, 3)]).per_round() == Estimate(2, None)


def test_intervals_cover_the_truth_when_a_matchs_rounds_hang_together():
    rng, covered = Random(1), 0
    for _ in range(2000):
        lengths = rng.choices([6, 9], k=12)
        low, high = Moments.of((n * rng.gauss(0.5, 1), n) for n in lengths).per_round().interval
        covered += low <= 0.5 <= high
    assert 0.93 <= covered / 2000 <= 0.97


def test_too_close_to_call():
    assert too_close_to_call(Estimate(1.7, 1), Estimate(0, 1))
    assert not too_close_to_call(Estimate(1.8, 1), Estimate(0, 1))
    assert too_close_to_call(Estimate(9, None), Estimate(0, 1))
