from statistics import fmean, pvariance

import pytest

from benchmarks.matches import play_match, seed_for
from bots.strategies import heuristic
from bots.strategies.luck import match_luck
from games.rules.ruleset import resolve
from tests.bots.strategies.playing import varied_rules
from tournaments.ranking.intervals import Moments


def played(rules, number):
    seed = seed_for("test", number)
    card = play_match(rules, seed, [heuristic.choose] * 3).scorecard
    return card.totals, match_luck(rules, seed, card.results)


def test_a_match_without_rounds_has_no_luck():
    assert match_luck(resolve(), "00", []) == [0, 0, 0]


def test_luck_is_frozen_so_that_stored_values_stay_comparable():
    assert played(resolve({"rounds": 3}), 0)[1] == pytest.approx([-2.985961, 1.319484, 1.666477], abs=1e-6)


def test_any_rules_have_luck_which_adds_up_to_zero_where_the_scores_do():
    pytest.importorskip("numba")
    for number, rules in enumerate(varied_rules(30)):
        _, luck = played(rules, number)
        assert any(luck)
        if rules.scoring == "difference" and not rules.bidding:
            assert sum(luck) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "cut"),
    [({"exchange": "none"}, 2.3), ({}, 1.5), ({"preset": "polish"}, 1.3)],
)
def test_luck_cuts_the_variance_without_bias(options, cut):
    pytest.importorskip("numba")
    matches = [played(resolve({**options, "rounds": 3}), number) for number in range(150)]
    ratios = [
        pvariance(points[seat] for points, _ in matches)
        / pvariance(points[seat] - luck[seat] for points, luck in matches)
        for seat in range(3)
    ]
    assert fmean(ratios) > cut
    bias = Moments.of((luck[0], 3) for _, luck in matches).per_round()
    assert abs(bias.value) < 1.5 * bias.margin
