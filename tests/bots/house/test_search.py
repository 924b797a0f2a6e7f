from random import Random
from statistics import fmean

import pytest

from benchmarks.matches import SEARCH_COMPILED, edge, play_match, seed_for
from bots.house import heuristic
from bots.house.encoding import card_set
from bots.house.engine import plain_engine
from bots.house.kernel.guessing import NO_STYLE, guess_again
from bots.house.kernel.table import HANDS, PILE
from bots.house.registry import choose_at_random
from bots.house.search.view import view_of
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from tests.bots.house.playing import turns
from tests.support.referee import varied_rules

RULES = varied_rules(40, rounds=4)


@pytest.fixture
def quick_search():
    pytest.importorskip("numba")
    return SEARCH_COMPILED


@pytest.mark.parametrize("number", range(len(RULES)))
def test_the_true_deal_is_never_ruled_out_and_guesses_fit_what_is_known(number):
    tools = plain_engine().tools(number)
    for game, observation in turns(RULES[number], number):
        kind, state = observation["decision"]["type"], game.round
        if (kind == "trump" and game.rules.contracts) or (kind == "play" and game.version % 4):
            continue
        view = view_of(observation, Random(number))
        guess_again(tools, view.table, view.clues, 10, 0.0)
        for place, cards in enumerate([*state.hands, state.kitty]):
            if place != observation["seat"]:
                guess = view.table[HANDS + place]
                assert not (card_set(cards) | guess) & ~view.clues.possible[place]
                assert guess.bit_count() == len(cards) or kind in ("give", "return")


def test_a_forced_return_shows_where_the_higher_cards_are_not():
    checked = 0
    for game, observation in turns(resolve({"preset": "classic", "rounds": 12})):
        trades = game.round.exchanges
        if len(trades) == 1 and trades[0].giver == observation["seat"] and observation["tricks"]:
            possible = view_of(observation, Random(0)).clues.possible[trades[0].receiver]
            aces = {"A" + card[1] for card in trades[0].returned} - set(observation["shown"])
            assert not possible & card_set(aces)
            checked += 1
    assert checked


def test_guesses_come_closer_to_the_truth_by_reading_the_trumps_discards_and_play():
    tools, read, blind = plain_engine().tools(1), [], []
    for game, observation in turns(resolve({"rounds": 24}), choose=heuristic.choose):
        if len(observation["tricks"]) == 5 and observation["seat"] != observation["dealer"]:
            truth = [card_set(cards) for cards in (*game.round.hands, game.round.kitty)]
            view, chance = view_of(observation, Random(game.version)), 0.0
            assert view.clues.kitty_style != NO_STYLE
            for step in range(41):
                right = sum(
                    (view.table[HANDS + place] & truth[place]).bit_count() for place in range(PILE + 1)
                )
                (read if step else blind).append(right)
                chance = guess_again(tools, view.table, view.clues, 20, chance)
    assert fmean(read) > fmean(blind) + 1


@pytest.mark.slow
def test_every_choice_is_legal_under_any_rules(quick_search):
    for number, rules in enumerate(varied_rules(20, rounds=4)):
        players = [quick_search, choose_at_random, quick_search]
        assert play_match(rules, seed_for("test", number), players).is_over


@pytest.mark.parametrize("preset", PRESETS)
def test_search_beats_the_heuristic_under_every_preset(quick_search, preset):
    result = edge(quick_search, heuristic.choose, resolve({"preset": preset, "rounds": 3}), 15, "test")
    assert result.interval[0] > 0
