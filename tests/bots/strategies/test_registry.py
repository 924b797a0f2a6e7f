import copy
import json
import subprocess
import sys
from random import Random

import pytest

from bots.strategies import HOUSE_BOTS
from games.rules.decisions import check_choice
from games.rules.ruleset import resolve
from tests.bots.strategies.playing import turns

WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = sys.modules["numpy"] = None
from benchmarks.matches import play_match
from bots.strategies import HOUSE_BOTS
from bots.strategies.luck import match_luck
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
    code = "import sys, bots.strategies.luck; print({'numba', 'numpy'} & set(sys.modules))"
    assert run_python(code).strip() == "set()"


def test_without_numba_only_the_expert_is_missing_and_says_how_to_get_it():
    *others, expert = run_python(WITHOUT_NUMBA).splitlines()
    assert others == ["None"] * 3
    assert "pip install '.[fast]'" in expert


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
