"""Playing to win the match."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.matches import play_match, seed_for
from benchmarks.winning import play_deal
from bots.house import HOUSE_BOTS
from bots.house.engine import compiled_engine
from bots.house.kernel.table import outcome
from bots.house.registry import choose_at_random
from bots.house.search import SEARCH
from bots.house.search.prospects import WIN, stakes_of, winning_chances
from games.rules.observation import observe
from games.rules.ruleset import resolve
from games.rules.scorecard import Scorecard
from tests.bots.house.gamble import BEHIND_IN_THE_LAST_ROUND, RISKY, SAFE, SURE_TO_WIN, TWELVE_TRICKS, gamble
from tests.bots.house.playing import turns
from tests.support.referee import varied_rules


@pytest.fixture
def quick():
    pytest.importorskip("numba")
    return replace(SEARCH, engine=compiled_engine)


def chances_after(options, *rounds):
    card = Scorecard(resolve(options), first_dealer=0)
    for tricks in rounds:
        card.report(tricks)
    return winning_chances(card)


@pytest.mark.parametrize(
    ("options", "to_win"), [(TWELVE_TRICKS, RISKY), (BEHIND_IN_THE_LAST_ROUND, RISKY), (SURE_TO_WIN, SAFE)]
)
def test_the_expert_gambles_only_when_that_may_win_the_match(monkeypatch, options, to_win):
    pytest.importorskip("numba")
    expert, seen = HOUSE_BOTS["house-expert"], observe(gamble(monkeypatch, options), 0)
    for seed in range(5):
        assert expert.strategy(to_win=True)(seen, Random(seed)) == to_win
        assert expert.strategy(to_win=False)(seen, Random(seed)) == SAFE
        assert HOUSE_BOTS["house-search"].strategy(to_win=True)(seen, Random(seed)) == SAFE


def test_a_last_round_is_valued_exactly_with_its_tie_break(monkeypatch):
    seen = observe(gamble(monkeypatch, BEHIND_IN_THE_LAST_ROUND), 0)
    assert seen["totals"][1] - seen["totals"][0] == 6
    chances = stakes_of(seen).chances
    assert [chances[outcome(*tricks)] for tricks in ((12, 3), (12, 4), (11, 3))] == [WIN, 0, 0]


def test_an_overtrick_is_worth_what_it_buys_in_the_exchange():
    def gain(options):
        return chances_after(options, [8, 6, 2])[1] - chances_after(options, [8, 5, 3])[1]

    assert gain({"exchange": "highest"}) > gain({"exchange": "none"}) > 0
    assert gain({"preset": "classic"}) > 0.02
    assert gain({"preset": "classic", "exchange": "none"}) == pytest.approx(0, abs=0.001)


def test_a_lead_is_safer_with_fewer_rounds_left_and_under_penalty_the_lowest_total_leads():
    short, long = (chances_after({"rounds": rounds}, [11, 3, 2])[0] for rounds in (4, 10))
    assert short > long > 1 / 3
    first, second, third = chances_after({"preset": "penalty"}, [10, 3, 3])
    assert first < second < third


def test_the_stakes_agree_with_the_referee_under_any_rules():
    for number, rules in enumerate(varied_rules(20, rounds=2)):
        *_, (game, last) = turns(rules, number)
        stakes, seat, result = stakes_of(last), last["seat"], game.scorecard.results[-1]
        slot, winners = outcome(*result.tricks_won[:2]), game.scorecard.winners()
        assert stakes.points[slot] == rules.sign * result.scores[seat]
        assert stakes.chances[slot] == round(WIN * (seat in winners) / len(winners))


@pytest.mark.slow
def test_every_choice_made_to_win_is_legal_under_any_rules(quick):
    players = [replace(quick, to_win=True).choose, choose_at_random, choose_at_random]
    for number, rules in enumerate(varied_rules(20, rounds=3)):
        assert play_match(rules, seed_for("test", number), players).is_over


def test_the_benchmark_finds_equal_players_exactly_level(quick):
    played = play_deal("", "standard", seed_for("test", 0), quick, quick)
    assert (played["wins"], played["gain"]) == (1, 0)
