import pytest

from games.rules.errors import ScoreError
from games.rules.scorecard import Scorecard, winners_on_total
from games.rules.scoring import worst_score
from games.rules.tricks import winning_position
from tests.support.referee import rules


def card_after(rule_set, *rounds):
    card = Scorecard(rule_set, 0)
    for tricks in rounds:
        card.report(tricks)
    return card


@pytest.mark.parametrize(
    ("preset", "tricks", "scores"),
    [
        ("standard", [10, 2, 4], [2, -3, 1]),
        ("penalty", [10, 2, 4], [6, 3, 3]),
        ("penalty", [8, 5, 3], [0, 0, 0]),
        ("nine-five-two", [11, 3, 2], [2, -2, 0]),
    ],
)
def test_a_round_scores(preset, tricks, scores):
    assert card_after(rules(preset), tricks).totals == scores


def test_misere_scores_ceiling_minus_tricks():
    # Seat 2 deals, so the seats are the chooser, the next player and the dealer.
    result = Scorecard(rules("polish"), 2).report([2, 6, 8], trump="misere")
    assert (result.targets, result.scores) == ([3, 5, 8], [1, -1, 0])


def test_made_bid_scores_the_bid_or_loses_the_shortfall():
    card = Scorecard(rules(targets="bid", scoring="made-bid"), 0)
    assert card.report([9, 4, 3], bids=[7, 6, 3]).scores == [7, -2, 3]


def test_meez_makes_the_target_nothing():
    card = Scorecard(rules("penalty", meez=True), 0)
    assert card.report([10, 5, 1], meez=[False, False, True]).scores == [6, 0, 3]


@pytest.mark.parametrize(
    ("cards", "trump", "winner"),
    [
        ("8S 3D AS", "D", 1),
        ("8S 3D AS", "H", 2),
        ("8S 3D 4D", "D", 2),
        ("2C AH AS", "NT", 0),
        ("5D 4D AS", "D", 0),
    ],
)
def test_who_wins_a_trick(cards, trump, winner):
    assert winning_position(cards.split(), trump) == winner


def test_the_deal_and_the_targets_pass_left():
    card = card_after(rules(), [8, 5, 3])
    assert (card.dealer, card.targets()) == (1, [3, 8, 5])


@pytest.mark.parametrize(
    ("options", "rounds", "winners"),
    [
        ({"rounds": 2}, [[10, 3, 3]], []),
        ({"rounds": 2}, [[10, 3, 3], [2, 8, 6]], [2]),  # Level on 1; seat 2 had the better last round.
        ({"rounds": 1}, [[9, 6, 1]], [0, 1]),
        ({"play_to": 3}, [[10, 3, 3]], []),
        ({"play_to": 3}, [[11, 2, 3]], [0]),
        ({"play_to": 30, "max_rounds": 1}, [[7, 6, 3]], [1]),
        ({"preset": "classic"}, [[11, 2, 3]], []),
        ({"preset": "classic"}, [[0, 5, 11], [0, 12, 4]], [1]),  # Seat 2 leads on total.
        ({"preset": "penalty", "rounds": 1}, [[9, 4, 3]], [2]),
        ({"preset": "penalty", "play_to": 10}, [[12, 2, 2]], [2]),
    ],
)
def test_endings(options, rounds, winners):
    assert card_after(rules(**options), *rounds).winners() == winners


def test_twelve_tricks_in_misere_win_nothing():
    card = Scorecard(rules("polish", winning_tricks=12), 0)
    card.report([12, 2, 2], trump="misere")
    assert not card.is_over


@pytest.mark.parametrize(
    ("totals", "winners"), [([10, 6, 5], [1, 2]), ([10, 5, 5], [0]), ([10, 10, 5], [0, 1])]
)
def test_partnership_reckoning(totals, winners):
    assert winners_on_total(rules(targets="bid", partnership=True), totals) == winners


@pytest.mark.parametrize(
    ("options", "trump", "worst"),
    [
        ({}, "S", -5),
        ({"preset": "polish"}, "misere", -11),
        ({"preset": "penalty"}, "S", 33),
        ({"preset": "penalty", "meez": True}, "S", 48),
        ({"targets": "bid"}, "S", -16),
    ],
)
def test_the_worst_score_for_a_target_of_five(options, trump, worst):
    assert worst_score(rules(**options), 5, trump) == worst


@pytest.mark.parametrize(
    ("options", "report", "message"),
    [
        ({}, {"tricks_won": [8, 5, 4]}, "total 17"),
        ({}, {"tricks_won": [17, -1, 0]}, "from 0 to 16"),
        ({}, {"bids": [1, 2, 3]}, "no bidding"),
        ({}, {"meez": [True, False, False]}, "no Meez"),
        ({}, {"trump": "NT"}, "one of S, H, D, C"),
        ({"targets": "bid"}, {}, "three bids"),
        ({"preset": "polish"}, {}, "contract must be"),
    ],
)
def test_an_impossible_paper_round_is_refused(options, report, message):
    with pytest.raises(ScoreError, match=message):
        Scorecard(rules(**options), 0).report(**{"tricks_won": [8, 5, 3], **report})
