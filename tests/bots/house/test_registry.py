import copy
import json
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from bots.house import HOUSE_BOTS
from bots.house.offered import nearest_offered
from games.rules.decisions import DECISION_TYPES, check_choice
from games.rules.ruleset import resolve
from tests.bots.house.playing import turns

WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = sys.modules["numpy"] = None
from benchmarks.matches import play_match
from bots.house import HOUSE_BOTS
from bots.house.luck import match_luck
from games.rules.ruleset import resolve
for bot in HOUSE_BOTS.values():
    bot.warm_up()
game = play_match(resolve({"rounds": 1}), "00", [HOUSE_BOTS["house-search"].choose] * 3)
assert any(match_luck(game.rules, "00", game.scorecard.results))
print(*(bot.unavailable() for bot in HOUSE_BOTS.values()), sep="\\n")
"""


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout


def test_importing_the_bots_loads_neither_numba_nor_numpy():
    code = "import sys, bots.house.luck; print({'numba', 'numpy'} & set(sys.modules))"
    assert run_python(code).strip() == "set()"


def test_without_numba_only_the_expert_is_missing_and_says_how_to_get_it():
    *others, expert = run_python(WITHOUT_NUMBA).splitlines()
    assert others == ["None"] * 3
    assert "pip install -e '.[fast]'" in expert


@pytest.mark.parametrize("handle", HOUSE_BOTS)
def test_a_bot_repeats_its_legal_choice_and_leaves_the_observation_alone(handle):
    bot = HOUSE_BOTS[handle]
    if reason := bot.unavailable():
        pytest.skip(reason)
    for game, observation in turns(resolve({"rounds": 2})):
        if observation["decision"]["type"] != "play" or game.version % 7 == 0:
            before = copy.deepcopy(observation)
            choice = bot.choose(observation, Random(5))
            check_choice(game.decision, choice, observation["hand"])
            assert observation == before
            assert bot.choose(json.loads(json.dumps(observation)), Random(5)) == choice


@pytest.mark.parametrize("handle", HOUSE_BOTS)
def test_a_bot_keeps_to_the_offer_when_a_rule_takes_away_what_it_wanted(handle):
    bot, rng, narrowed = HOUSE_BOTS[handle], Random(1), set()
    if reason := bot.unavailable():
        pytest.skip(reason)
    calls = {"preset": "penalty", "targets": "bid", "meez": True}
    for options in ({}, {"preset": "polish"}, {"preset": "classic"}, calls):
        for game, observation in turns(resolve({**options, "rounds": 2})):
            decision = game.decision
            if decision.type == "play" and game.version % 9:
                continue
            wanted = bot.choose(observation, Random(5))
            others = [option for option in decision.options if option not in wanted]
            if len(others) >= max(1, decision.max):
                kept = rng.sample(others, rng.randint(max(1, decision.max), len(others)))
                offer = replace(decision, options=[option for option in others if option in kept])
                choice = bot.choose(observation | {"decision": offer.document()}, Random(5))
                check_choice(offer, choice, observation["hand"])
                narrowed.add(decision.type)
    assert narrowed == set(DECISION_TYPES)


@pytest.mark.parametrize(
    ("kind", "wanted", "offered", "expected"),
    [("bid", "5", "0 1 7 9", "7"), ("discard", "AS 3H", "KS 3H 9D 4C", "3H 4C"), ("trump", "S", "H D", "H")],
)
def test_what_is_not_offered_gives_way_to_the_nearest_that_is(kind, wanted, offered, expected):
    count = len(wanted.split())
    decision = {"type": kind, "options": offered.split(), "min": count, "max": count}
    assert nearest_offered(wanted.split(), decision) == expected.split()
