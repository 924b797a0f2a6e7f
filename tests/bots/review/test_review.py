"""The review's engine, on records played in memory."""

import copy
from dataclasses import replace
from random import Random

import pytest

from benchmarks.matches import play_match, seed_for
from bots.house import heuristic
from bots.house.registry import choose_at_random
from bots.review.evaluation.breakdown import breakdown
from bots.review.evaluation.effort import ROUGH, best_effort
from bots.review.evaluation.judging import judge
from bots.review.evaluation.match import observation_at, review_match
from bots.review.evaluation.reasons import reason_for
from bots.review.evaluation.values import value_choices, values_if_judged
from games.rules.errors import RecordError
from games.rules.observation import observe
from games.rules.record import record_of
from games.rules.ruleset import resolve
from tests.bots.house.playing import position, turns
from tests.games.rules.test_properties import seen_by, with_cards_swapped
from tests.support.referee import varied_rules

QUICK = replace(best_effort(), picking=10, measuring=10)
RULES = varied_rules(12, rounds=2)
STRONG = "AS KS QS JS TS 9S 8S 7S AH KH 2H AD 3D 2D 3C 2C"


def played(players=(heuristic.choose, choose_at_random, heuristic.choose), **rules):
    seed = seed_for("test", 1)
    return record_of(play_match(resolve({"rounds": 1, **rules}), seed, players), ["a", "b", "c"], seed)


@pytest.mark.parametrize("number", range(len(RULES)))
def test_reshuffling_the_cards_that_a_seat_could_not_see_changes_nothing(number):
    rng, judged = Random(number), 0
    for game, observation in turns(RULES[number], number):
        decision, seat = observation["decision"], observation["seat"]
        if decision["type"] == "play" and rng.random() > 0.1:
            continue
        hidden = sorted(set(game.rules.cards) - seen_by(game, seat))
        reshuffled = with_cards_swapped(game, dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True)))
        choice = choose_at_random(observation, rng)
        found = judge(observation, choice, QUICK)
        assert judge(observe(reshuffled, seat), choice, QUICK) == found
        if found and found["values"]:
            judged += 1
            offered = [set(value["choice"]) for value in found["values"]]
            assert set(choice) in offered
            assert all(each <= set(decision["options"]) for each in offered)
    assert judged


def test_a_record_always_gets_the_same_review_which_holds_only_what_each_seat_could_judge():
    record = played(rounds=2)
    review = review_match(record, QUICK)
    assert review_match(copy.deepcopy(record) | {"players": ["x", "y", "z"]}, QUICK) == review
    for decision in review["decisions"][::9]:
        seen = observation_at(record, decision["round"], decision["move"])
        assert (seen["seat"], seen["version"]) == (decision["seat"], decision["version"])
        assert judge(seen, decision["choice"], QUICK).items() <= decision.items()


def test_the_choice_made_changes_neither_the_others_values_nor_the_best():
    seen = next(
        seen for _, seen in turns(resolve({"preset": "classic"})) if seen["decision"]["type"] == "discard"
    )
    one, other = (value_choices(seen, cards, QUICK) for cards in (seen["hand"][:4], seen["hand"][::4]))
    assert one.best == other.best
    assert [value for value in one.values if value["choice"] != seen["hand"][:4]] == [
        value for value in other.values if value["choice"] != seen["hand"][::4]
    ]


@pytest.mark.parametrize("effort", [best_effort(), ROUGH], ids=lambda effort: effort.name)
def test_a_blunder_is_a_mistake_with_a_reason(effort):
    found = judge(
        position(STRONG, "trump", trump=None, rules={"kitty_order": "trump-take-discard"}), ["C"], effort
    )
    assert (found["verdict"], found["best"]) == ("mistake", ["S"])
    assert found["loss"] > 3
    assert found["reason"] == "The hand held 8 in spades, and only 2 in clubs."


def test_a_gap_within_the_noise_is_no_mistake_and_the_figures_add_up():
    review = review_match(played(rounds=3), QUICK)
    gaps = [decision for decision in review["decisions"] if decision["loss"] >= 0.15]
    assert {(gap["verdict"], gap["loss"] > gap["noise"]) for gap in gaps} == {
        ("mistake", True),
        ("sound", False),
    }
    careful, careless = (breakdown([seat]) for seat in review["seats"][:2])
    assert careless["points_lost_per_round"] > careful["points_lost_per_round"] + 1
    lost = sum(decision["loss"] for decision in review["decisions"] if decision["seat"] == 1)
    assert 3 * sum(careless["by_kind"].values()) == pytest.approx(lost, abs=0.02)
    by_target = {target: each["points_lost_per_round"] for target, each in careless["by_target"].items()}
    assert (list(by_target), sum(by_target.values())) == (["8", "5", "3"], pytest.approx(lost, abs=0.02))


def test_forced_moves_and_the_stand_ins_are_not_counted():
    record = played(rounds=2)
    for move in record["rounds"][0]["moves"]:
        move["stand_in"] = move["seat"] == 1
    review = review_match(record, QUICK)
    assert {decision["round"] for decision in review["decisions"] if decision["seat"] == 1} == {2}
    assert [len(seat["rounds"]) for seat in review["seats"]] == [2, 1, 2]
    assert all(len(decision["values"]) > 1 for decision in review["decisions"])
    equals = position("3S 2S AH KH QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H AD", trick="AS KS")
    assert judge(equals, equals["decision"]["options"][:1]) is None
    assert values_if_judged(equals, equals["decision"]["options"][:1], to_win=False) == []


@pytest.mark.parametrize(
    ("rules", "kind", "verdicts"),
    [
        ({"preset": "polish"}, "trump", {"unjudged"}),
        ({"targets": "bid"}, "bid", {"unjudged"}),
        ({"targets": "bid", "scoring": "made-bid"}, "bid", {"best", "sound", "mistake"}),
    ],
)
def test_what_the_search_cannot_judge_is_marked_so(rules, kind, verdicts):
    review = review_match(played(**rules), QUICK)
    found = [decision for decision in review["decisions"] if decision["type"] == kind]
    assert found
    assert {decision["verdict"] for decision in found} <= verdicts
    unjudged = [decision for decision in found if decision["reason"] and decision["loss"] is None]
    assert sum(seat["unjudged"] for seat in review["seats"]) == len(unjudged)


def test_a_paper_match_has_no_review():
    with pytest.raises(RecordError, match="paper match"):
        review_match(played() | {"seed": None})


SHOWED_OUT = [{"leader": 0, "cards": ["AH", "2D", "3H"], "winner": 0}]
OUT_OF_TRUMPS_TOO = [*SHOWED_OUT, {"leader": 0, "cards": ["AS", "3D", "3S"], "winner": 0}]
MET = {"rules": {"preset": "penalty"}, "tricks_won": [8, 0, 0]}


@pytest.mark.parametrize(
    ("made", "best", "situation", "reason"),
    [
        ("KH", "4C", {"tricks": SHOWED_OUT}, "The next player had shown out of hearts, and might still"),
        ("KH", "4C", {"tricks": OUT_OF_TRUMPS_TOO}, None),
        ("KH", "4C", {}, None),
        ("4H", "KH", {"trick": "5H 9H"}, "The king of hearts would have won the trick."),
        ("4H", "KH", {"trick": "5H"}, None),
        ("KH", "TH", {"trick": "5H 9H"}, "The 10 of hearts was enough to win the trick."),
        ("KH", "4H", {"trick": "AH"}, "The king of hearts could not win this trick, and nobody else could"),
        ("TH", "4H", {"trick": "QH"}, "The 10 of hearts could not win the trick, and a lower one"),
        (
            "KH",
            "4H",
            {"trick": "5H", **MET},
            "The target was already met, and the 4 of hearts was sure to lose",
        ),
        ("KH", "4H", {"trick": "AH", "rules": {"preset": "penalty"}}, None),
        ("AC", "4C", {"decision": "discard"}, "This parted with the ace of clubs."),
        ("AC", "4C", {"decision": "give", "rules": {"preset": "classic"}}, None),
        ("2S", "4C", {"decision": "discard"}, "This parted with a trump."),
    ],
)
def test_a_reason_is_given_only_where_it_is_a_fact(made, best, situation, reason):
    given = reason_for(position("2S KH TH 4H AC 4C", **situation), [made], [best])
    assert given.startswith(reason) if reason else given is None
