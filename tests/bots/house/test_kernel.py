"""The kernel against the referee, and its compiled form against its plain one."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.matches import play_match, seed_for
from bots.house import heuristic
from bots.house.encoding import NUMBER, card_set, cards_in, decode, empty_table, flatten, script
from bots.house.engine import compiled_engine, plain_engine
from bots.house.kernel import steps
from bots.house.kernel.guessing import ALL_WEIGHTS
from bots.house.kernel.policy import EQUALS, ROW, best_card
from bots.house.kernel.pulling import returnable
from bots.house.kernel.table import (
    GIFTS,
    HANDS,
    MAY_HOLD,
    PILE,
    TARGETS,
    TURN,
    WON,
    play_card,
    points,
    random_cards,
)
from bots.house.luck import match_luck
from bots.house.search import EXPERT
from bots.house.search.view import view_of
from games.rules.cards import SEATS
from games.rules.game import Game
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from games.rules.tricks import cards_ruled_out
from tests.bots.house.playing import turns
from tests.support.referee import varied_rules

RULES = varied_rules(30)


def test_there_is_a_weight_for_every_feature():
    assert len(plain_engine().weights) == ALL_WEIGHTS


def prepare_beside_the_referee(game, tools, rng):
    state, card = game.round, game.scorecard
    if game.rules.cards_before_trumps:
        game.apply(game.decision.seat, [rng.choice(game.decision.options)])
    table = empty_table(card, state.trump)
    table[HANDS : PILE + 1] = map(card_set, [*state.deal.hands, state.deal.kitty])
    planned = script(card, card.debts(state.trump))
    for step in planned:
        choice = steps.usual_choice(tools, table, flatten([step]), 0, noise=200)
        steps.take_step(tools.dice, table, flatten([step]), 0, choice)
        if step.action == steps.PULL:
            # Which card is pulled is chance, so follow the referee's.
            pulled = next(each for each in state.exchanges if len(each.given) > len(each.returned)).given[-1:]
            table[HANDS:PILE] = map(card_set, state.hands)
            table[GIFTS + 3 * step.other + step.seat] = card_set(pulled)
            allowed = returnable(table, step.seat, step.other, game.rules.pull_keep)
            assert cards_in(allowed) == game.decision.options
        elif step.action not in (steps.TAKE_KITTY, steps.FORCE, steps.FORCE_SIDE_SUITS):
            game.apply(step.seat, decode(game.decision.type, choice))
        if step.action == steps.SWAP and step.cards < 4:
            # Which two cards are drawn is chance, so follow the referee's.
            table[HANDS + step.seat], table[PILE] = card_set(state.hands[step.seat]), card_set(state.kitty)
    return table


@pytest.mark.parametrize("number", range(len(RULES)))
def test_the_kernel_and_the_referee_agree_from_deal_to_score(number):
    rules, tools, rng = RULES[number], plain_engine().tools(number), Random(number)
    game = Game.from_seed(rules, seed_for("test", number))
    while game.decision:
        state, table = game.round, prepare_beside_the_referee(game, tools, rng)
        assert [cards_in(table[HANDS + seat]) for seat in SEATS] == state.hands
        assert table[PILE] == card_set(state.kitty)
        assert table[TARGETS : TARGETS + 3] == state.targets
        while state.result is None:
            best = best_card(tools.weights, table, tools.ratings, False)
            card = rng.choice([*cards_in(1 << best), rng.choice(game.decision.options)])
            assert cards_in(1 << best)[0] in game.decision.options
            best_card(tools.weights, table, tools.ratings, True)
            rated = sum(tools.ratings[row + EQUALS] for row in range(0, tools.ratings[0], ROW))
            assert cards_in(rated) == game.decision.options
            game.apply(table[TURN], [card])
            play_card(table, NUMBER[card])
        lacking = cards_ruled_out(state.tricks, state.trump, rules.duties)
        assert [set(cards_in(~table[MAY_HOLD + seat])) for seat in SEATS] == lacking
        assert table[WON : WON + 3] == state.tricks_won
        assert [rules.sign * points(table, seat) for seat in SEATS] == state.result.scores


def test_a_rollouts_choice_does_not_depend_on_cards_hidden_from_its_player():
    tools = plain_engine().tools(1)
    for _, observation in turns(resolve({"rounds": 3})):
        if observation["decision"]["type"] == "play":
            guesses = [view_of(observation, Random(seed)).table for seed in range(4)]
            assert len({best_card(tools.weights, table, tools.ratings, False) for table in guesses}) == 1


def test_random_cards_are_drawn_evenly():
    dice, pool = plain_engine().tools(1).dice, card_set(["AS", "KS", "2H", "9D", "2C"])
    draws = [random_cards(dice, pool, 2) for _ in range(3000)]
    assert len(set(draws)) == 10
    assert all(240 < draws.count(pair) < 360 for pair in set(draws))


@pytest.mark.parametrize("number", range(len(PRESETS)))
def test_compiled_and_plain_give_the_same_choices_and_luck(number):
    pytest.importorskip("numba")
    rules, seed = replace(RULES[number], rounds=2), seed_for("test", number)
    outcomes = []
    for engine in (plain_engine, compiled_engine):
        searcher = replace(EXPERT, engine=engine, rollouts=6, width=3, trust=0, swaps=6)
        game = play_match(rules, seed, [searcher.choose, heuristic.choose, heuristic.choose])
        outcomes.append(
            (
                [state.moves for state in game.rounds],
                match_luck(rules, seed, game.scorecard.results, engine()),
            )
        )
    assert outcomes[0] == outcomes[1]
