import hashlib
from dataclasses import replace
from functools import partial
from statistics import fmean, pvariance

import pytest

from benchmarks.matches import play_match, seed_for
from bots.house import heuristic
from bots.house.engine import plain_engine
from bots.house.luck import WEIGHTS_FILE, match_luck
from games.rules import dealing
from games.rules.cards import SEATS
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import resolve
from games.rules.scorecard import Scorecard
from tests.support.referee import varied_rules
from tournaments.standings.ranking.intervals import Moments

MOST_BIAS = 0.04
"""In points a round. Gaps between good bots are 0.1 and more."""


def played(rules, number):
    seed = seed_for("test", number)
    scorecard = play_match(rules, seed, [heuristic.choose] * 3).scorecard
    return scorecard.totals, match_luck(rules, seed, scorecard.results)


def test_a_match_without_rounds_has_no_luck():
    assert match_luck(resolve(), "00", []) == [0, 0, 0]


def test_luck_is_frozen_so_that_stored_values_stay_comparable():
    assert played(resolve({"rounds": 3}), 0)[1] == pytest.approx([-2.985961, 1.319484, 1.666477], abs=1e-6)


@pytest.mark.parametrize(
    ("preset", "frozen"),
    [
        ("penalty", [-0.825, 0.546875, -0.059375]),
        ("classic", [0.277734, 1.596094, -1.873828]),
        ("nine-five-two", [-1.617188, 3.508594, -1.891406]),
        ("polish", [6.745605, -6.773071, 0.027466]),
        ("three-two-five", [0.601931, 1.779384, -2.381316]),
        ("turkish", [0.242578, 2.432812, -2.675391]),
    ],
)
def test_luck_is_frozen_under_the_other_presets(preset, frozen):
    assert played(resolve({"preset": preset, "rounds": 4}), 0)[1] == pytest.approx(frozen, abs=1e-6)


def test_lucks_weights_are_frozen():
    assert hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:16] == "c0abf18c77ae81be"


def test_retraining_the_bots_changes_nobodys_luck():
    rules, engine = resolve({"rounds": 1}), plain_engine()
    retrained = replace(engine, weights=engine.weights[::-1])
    results = play_match(rules, "00", [heuristic.choose] * 3).scorecard.results
    assert match_luck(rules, "00", results, retrained) == match_luck(rules, "00", results, engine)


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
@pytest.mark.slow
def test_luck_cuts_the_variance(options, cut):
    pytest.importorskip("numba")
    matches = [played(resolve({**options, "rounds": 3}), number) for number in range(150)]
    ratios = [
        pvariance(points[seat] for points, _ in matches)
        / pvariance(points[seat] - luck[seat] for points, luck in matches)
        for seat in range(3)
    ]
    assert fmean(ratios) > cut


def made_up_results(rules, seed, dealer):
    """Rounds in which the dealer is two over, so that cards are owed, and contracts suit the cards seen."""
    scorecard = Scorecard(rules, dealer)
    while not scorecard.is_over:
        contract = None
        if rules.contracts:
            game = Game(rules, partial(dealing.deal, seed), dealer, scorecard.results)
            [contract] = heuristic.choose(observe(game, game.decision.seat), None)
        tricks = [target - 1 for target in scorecard.targets(contract)]
        tricks[scorecard.dealer] += 3
        scorecard.report(tricks, trump=contract)
    return scorecard.results


@pytest.mark.parametrize(("preset", "matches"), [("standard", 1200), ("polish", 2400)])
@pytest.mark.slow
def test_luck_favours_no_position(preset, matches, monkeypatch):
    """Each position holds each hand in turn, so good and bad cards nearly cancel and any bias remains."""
    pytest.importorskip("numba")
    # Fewer replays have the same expectation, and leave time for more deals, which are the greater noise.
    monkeypatch.setattr("bots.house.luck.REPLAYS", 3)
    monkeypatch.setattr("bots.house.luck.OTHER_DEALS", 6)
    rules, by_position = resolve({"preset": preset, "rounds": 2}), [Moments(), Moments(), Moments()]
    for number in range(matches):
        seed = seed_for("bias", number)
        lucks = [match_luck(rules, seed, made_up_results(rules, seed, dealer)) for dealer in SEATS]
        for position, moments in enumerate(by_position):
            moments.add(sum(lucks[dealer][(dealer + position) % 3] for dealer in SEATS), 3 * rules.rounds)
    for bias in (moments.per_round() for moments in by_position):
        assert bias.margin < MOST_BIAS
        assert abs(bias.value) < MOST_BIAS
