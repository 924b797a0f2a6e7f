"""The fit and the matchmaker, without a database."""

from random import Random
from statistics import mean

import numpy as np
import pytest

from benchmarks.ladder_field import Field, play_as_the_site_does, simulate
from tournaments.ladder.rating import equations, pairing
from tournaments.ladder.rating.fit import Sample, fit
from tournaments.ladder.rating.pairing import Entrant
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

ANCHOR, ADA, BEA, CY = Contestant(0), Contestant(1, 1), Contestant(2, 1), Contestant(3, 1)


def sample(strengths, lineup, faults=(0, 0, 0)):
    own = [strengths.get(who, 0) for who in lineup]
    return Sample(lineup, [27 * (each - (sum(own) - each) / 2) for each in own], faults, 27)


def entrant(player, value=0.0, margin=0.3, matches=30, **more):
    return Entrant(
        Contestant(player, 1), **{"owner": player} | more, rating=Estimate(value, margin), matches=matches
    )


def test_ratings_allow_for_who_met_whom_and_need_a_link_to_the_anchor():
    strengths, strangers = {ADA: 1, BEA: -2, CY: 0.5}, [Contestant(n, 1) for n in (7, 8, 9)]
    tables = [(ADA, ANCHOR, ANCHOR), (ADA, BEA, CY), (CY, BEA, ADA), strangers]
    ratings = fit([sample(strengths, each) for each in tables], ANCHOR)
    assert {who: each.value for who, each in ratings.items()} == pytest.approx(strengths | {ANCHOR: 0})


def test_the_sparse_equations_agree_with_inverting_the_whole_matrix():
    rng, centring, information = np.random.default_rng(0), np.eye(3) - 1 / 3, np.zeros((20, 20))
    seats = np.array([rng.choice([0, 0, *range(1, 20)], 3, replace=False) for _ in range(100)])
    weights, totals, pairs = rng.uniform(1, 4, 100), rng.normal(size=20), (seats[:, :, None], seats[:, None])
    np.add.at(information, pairs, weights[:, None, None] * centring)
    covariance = np.pad(np.linalg.inv(information[1:, 1:]), (1, 0))
    sparse = equations.Equations(seats, weights, 20)
    values = sparse.solve(totals)
    variances, fitted = sparse.uncertainty(values)
    assert values == pytest.approx(covariance @ totals)
    assert variances == pytest.approx(covariance.diagonal())
    assert fitted == pytest.approx((covariance[pairs] * centring).sum(axis=(1, 2)))


def test_margins_worked_out_in_blocks_are_close_to_the_exact_ones(monkeypatch):
    field = Field(60, seed=0)
    exact = play_as_the_site_does(field, Random(0))
    monkeypatch.setattr(equations, "BLOCK", 30)
    in_blocks = fit(field.samples, ANCHOR)
    assert in_blocks != exact
    for who, rating in exact.items():
        assert in_blocks[who].margin == pytest.approx(rating.margin, rel=0.05)


def test_faults_cost_only_the_bot_that_made_them():
    ratings = fit([sample({ADA: 1, BEA: 1}, (ADA, BEA, ANCHOR), (cost, 0, 0)) for cost in (0, 54)], ANCHOR)
    assert (ratings[ADA].value, ratings[BEA].value) == pytest.approx((0, 1))
    assert ratings[ADA].margin > 1 > ratings[BEA].margin


def test_a_bad_new_version_moves_neither_its_last_version_nor_bystanders():
    bad = ADA._replace(version=2)
    strengths = {ADA: -0.11, BEA: -0.11, bad: -3}
    before = [sample(strengths, (ADA, CY, ANCHOR))] * 14
    ratings = fit(
        before + [sample(strengths, (bad, BEA, CY))] * 6 + [sample(strengths, (bad, ANCHOR, ANCHOR))], ANCHOR
    )
    assert [ratings[who].value for who in (ADA, BEA, CY, bad)] == pytest.approx([-0.11, -0.11, 0, -3])


@pytest.mark.parametrize(
    ("margin", "matches", "placed"), [(None, 30, False), (0.1, 9, False), (0.41, 60, False), (0.4, 10, True)]
)
def test_a_place_needs_enough_matches_and_a_narrow_interval(margin, matches, placed):
    assert pairing.earns_place(Estimate(2, margin), matches) == placed


def test_the_top_ten_and_their_challengers_play_on_and_the_rest_stop():
    top = [entrant(n, value=2 + n / 10, margin=0.15) for n in range(1, 11)]
    lucky, challenger, middling = entrant(11, 2.5), entrant(12, 2), entrant(13, 1)
    new, returning = entrant(14, -1, matches=9), entrant(15, -1, play_to=39)
    erratic = entrant(16, margin=0.5, matches=pairing.MOST_MATCHES)
    waiting = pairing.unsettled([*top, lucky, challenger, middling, new, returning, erratic])
    assert waiting == [lucky, challenger, new, returning]


def test_new_versions_go_first_until_their_account_has_had_its_share():
    placed, new, newer, house = (
        entrant(1),
        entrant(2, matches=3),
        entrant(3, matches=0),
        entrant(4, matches=0, owner=None),
    )
    waiting = [placed, house, new, newer]
    assert pairing.most_urgent(waiting, {2: 10, 3: 20}) == new
    assert pairing.most_urgent(waiting, {2: 30, 3: 20}) == newer
    assert pairing.most_urgent(waiting, {2: 2000, 3: 2000, None: 5}) == house
    assert pairing.most_urgent([placed, new], {1: 100, 2: 2000}) == placed


def test_opponents_are_near_and_of_other_owners_and_a_lone_new_or_remote_bot_meets_the_anchor():
    anchor, rng, own = Entrant(ANCHOR), Random(0), entrant(1)
    remote, new = entrant(6, remote=True), entrant(7, matches=0)
    field = [own, entrant(2, owner=1), entrant(3, 0.1), entrant(4, 0.2, owner=3), entrant(5, -3), remote, new]
    tables = {
        tuple(sorted(each.who.player for each in pairing.lineup_for(own, field, anchor, rng)))
        for _ in range(50)
    }
    assert tables == {(0, 1, 3), (0, 1, 4)}
    assert [pairing.lineup_for(each, field, anchor, rng).count(anchor) for each in (remote, new)] == [2, 2]


def test_new_versions_meet_each_other_unless_that_would_slow_one():
    quick, peer, slow = (entrant(n, matches=3, pace=pace) for n, pace in [(1, 1), (2, 1.5), (3, 40)])
    anchor = Entrant(ANCHOR)
    assert set(pairing.lineup_for(quick, [quick, peer, slow], anchor, Random(0))) == {quick, peer, anchor}


@pytest.mark.slow
def test_most_intervals_hold_the_truth_in_a_simulated_field():
    held = [each for seed in range(3) for each in simulate(24, seed).held]
    assert len(held) > 100
    assert 0.89 < mean(held) < 0.995
