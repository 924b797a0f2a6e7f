"""The kit's state, matches, records, encoding and environment."""

import json
import subprocess
import sys
from hashlib import sha256
from random import Random

import pytest
from pettingzoo.test import api_test, seed_test

from games.rules.game import Game
from games.rules.presets import PRESETS
from games.rules.tricks import winning_position
from games.rules.verify import verify
from sgtmajor import kit
from sgtmajor.kit import encoding, positions
from tests.support.referee import random_choice, seeded, varied_rules
from tests.support.site import ROOT

RECORDS = ROOT / "tests" / "fixtures" / "records"


def first_options(observation):
    return observation["decision"]["options"][: observation["decision"]["max"]]


def test_the_kit_loads_no_framework_and_no_numpy():
    code = "import sys; from sgtmajor import kit; kit.play, kit.choices; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sgtmajor.kit.playing" in loaded
    assert not {"django", "celery", "numpy", "numba", "aiohttp"} & set(loaded)


def test_a_state_plays_and_scores_as_the_referee_does():
    for number, rules in enumerate(varied_rules(20, rounds=2)):
        rng, seed = seeded(number)
        game, state = Game.from_seed(rules, seed), None
        while decision := game.decision:
            truth, choice = game.round, random_choice(decision, rng)
            if decision.type == "play":
                given = truth.targets if rules.bidding or rules.meez else None
                state = state or kit.State(
                    truth.hands, truth.trump, dealer=truth.dealer, rules=rules.document, targets=given
                )
                state = state.copy() if rng.random() < 0.3 else state
                assert (state.to_move, state.options()) == (decision.seat, decision.options)
                assert (state.hands, state.trick) == (list(truth.hands), truth.trick)
                wins = winning_position([*truth.trick, *choice], truth.trump) == len(truth.trick)
                assert state.wins_so_far(*choice) == wins
                state.play(*choice)
            game.apply(decision.seat, choice)
            if truth.result:
                assert (state.is_over, state.options(), state.scores()) == (True, [], truth.result.scores)
                assert state.value(0) == rules.sign * truth.result.scores[0]
                state = None


def test_a_copy_goes_its_own_way_and_a_refused_card_changes_nothing():
    state = kit.State([["AS", "2H"], ["KS", "3H"], ["2S", "4D"]], "H", leader=0)
    state.play("AS")
    other = state.copy()
    other.options().clear()
    for card, words in (("3H", "follow suit in spades"), ("QC", "do not hold"), ("?", "not a card")):
        with pytest.raises(ValueError, match=words):
            other.play(card)
    other.play_out(Random(0))
    assert (other.tricks_won, other.to_move) == ([1, 1, 0], None)
    assert (state.hands, state.trick, state.tricks_won) == (
        [["2H"], ["KS", "3H"], ["2S", "4D"]],
        ["AS"],
        [0] * 3,
    )
    assert (state.wins_so_far("KS"), state.wins_so_far("3H")) == (False, True)
    with pytest.raises(ValueError, match="round is over"):
        other.play("AS")


@pytest.mark.parametrize(
    ("hands", "trump", "words"),
    [
        ([["AS"], ["KS"], []], "S", "of one size"),
        ([["AS"], ["KS"], ["AS"]], "S", "AS is dealt twice"),
        ([["AS"], ["KS"], ["1S"]], "S", "'1S' is not a card"),
        ([["AS"], ["KS"], ["QS"]], None, "Trumps are one of"),
    ],
)
def test_bad_hands_are_refused(hands, trump, words):
    with pytest.raises(ValueError, match=words):
        kit.State(hands, trump)


def test_play_repeats_from_a_seed_and_its_record_gives_back_what_was_seen_and_chosen():
    asked = []

    def careless(observation):
        asked.append((json.loads(json.dumps(observation)), choice := first_options(observation)))
        observation["targets"].clear()
        return {"choice": choice, "note": "As a webhook would answer."}

    players, rules = ["house-random", careless, "house-heuristic"], {"preset": "classic", "rounds": 2}
    record = kit.play(players, rules, seed=7)
    assert verify(record).totals == record["totals"]
    assert record["players"] == ["house-random", "careless", "house-heuristic"]
    assert list(kit.choices(record, seat=1)) == asked
    assert kit.play(players, rules, seed=record["seed"]) == record != kit.play(players, rules, seed=8)


def test_play_says_who_went_wrong():
    with pytest.raises(ValueError, match="is not a card") as raised:
        kit.play([lambda observation: ["ZZ"], "house-random", "house-random"], seed=1)
    assert "<lambda> chose in round 1" in raised.value.__notes__[0]
    with pytest.raises(ValueError, match="They are house-random"):
        kit.play(["ada", "house-random", "house-random"])


def test_the_stand_ins_moves_and_paper_matches_teach_nothing():
    [record] = kit.read_records(RECORDS / "standard.json")
    whole = len(list(kit.choices(record)))
    record["rounds"][0]["moves"][0]["stand_in"] = True
    assert len(list(kit.choices(record))) == whole - 1
    assert list(kit.choices(record | {"seed": None})) == []


def test_saved_positions_come_back_and_other_files_are_refused(tmp_path):
    saved = [{"observation": kit.Match(seed=1).observation(), "why": "It crashed.", "extra": [1]}]
    positions.save(path := tmp_path / "saved.jsonl", saved)
    assert positions.load(path) == saved
    path.write_text(json.dumps(saved[0]["observation"], indent=2))
    assert positions.load(path) == [{"observation": saved[0]["observation"]}]
    for text, words in (("", "no position"), ("{", "not JSON"), ("[1]", "position 1: it is not")):
        path.write_text(text)
        with pytest.raises(ValueError, match=words):
            positions.load(path)


def test_version_1_of_the_encoding_never_changes_and_can_make_every_recorded_choice():
    digest = sha256()
    for preset in ("standard", "penalty", "classic", "nine-five-two", "polish"):
        [record] = kit.read_records(RECORDS / f"{preset}.json")
        for observation, choice in kit.choices(record):
            if observation["round"] > 3:
                break
            turn = encoding.Turn(observation)
            for features, action in encoding.steps(observation, choice):
                digest.update(features + bytes([action]))
                turn.take(action)
            assert (turn.is_done, turn.picked) == (True, choice)
    assert (encoding.VERSION, encoding.SIZE, encoding.ACTIONS) == (1, 612, 78)
    assert digest.hexdigest()[:16] == "2a2985f61a4d482e"


def test_the_encoding_says_that_it_cannot_express_the_short_pack():
    with pytest.raises(ValueError, match="Version 1 of the encoding cannot express the short pack"):
        encoding.Turn(kit.Match("three-two-five").observation())
    with pytest.raises(ValueError, match="cannot express the short pack"):
        kit.env("three-two-five")


def test_a_state_refuses_cards_that_its_pack_lacks():
    with pytest.raises(ValueError, match="7D is not in the short pack"):
        kit.State([["AS"], ["7S"], ["7D"]], "H", rules="three-two-five")


def test_the_best_card_left_takes_the_first_slot():
    observation = kit.Match(seed=1).observation() | {
        "seat": 0,
        "hand": ["JH", "2H"],
        "tricks": [{"leader": 0, "cards": ["AH", "KH", "2C"], "winner": 0}],
        "trick": {"leader": 2, "cards": ["QH"]},
        "decision": {"type": "play", "options": ["JH", "2H"], "min": 1, "max": 1},
    }
    turn = encoding.Turn(observation)
    hearts = turn.features()[encoding.SUIT_SIZE :]
    field = {name: list(hearts[encoding.IN_SUIT[name] :][:size]) for name, size, _ in encoding.SUIT_FIELDS}
    assert turn.actions() == {13 + 1: "JH", 13 + 10: "2H"}
    assert field["hand"] == [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]
    assert field["unseen"] == [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0]
    assert (field["trick"].index(1), field["void"], field["led"]) == (13, [0, 0, 1], [1])
    assert turn.hidden_features([[], ["TH"], []]).index(1) == 2 * 13 + 2


# PettingZoo advises against observations that are dictionaries, though its own masked games use them.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "three-two-five"])
def test_the_environment_passes_pettingzoos_own_tests(preset):
    api_test(kit.env(preset, rounds=2), num_cycles=60)
    seed_test(lambda: kit.env(preset), num_cycles=40)


def test_an_episodes_rewards_are_its_records_totals():
    for number, rules in enumerate(each for each in varied_rules(12, rounds=2) if each.pack == "full"):
        env, rng, earned = kit.env(rules, render_mode="ansi"), Random(number), {}
        env.reset(seed=number)
        assert env.state_space.contains(env.state())
        for agent in env.agent_iter():
            seen, reward, over, _, _ = env.last()
            earned[agent] = earned.get(agent, 0) + reward
            assert (seen["observation"] <= env.observation_space(agent)["observation"].high).all()
            env.step(None if over else rng.choice(seen["action_mask"].nonzero()[0].tolist()))
        totals = verify(env.unwrapped.match.record()).totals
        assert [earned[agent] for agent in env.possible_agents] == [rules.sign * total for total in totals]
        assert f"total {totals[2]}" in env.render()


def test_an_illegal_action_is_refused_and_the_game_goes_on():
    env = kit.env()
    env.reset(seed=0)
    mask = env.last()[0]["action_mask"]
    with pytest.raises(ValueError, match="not legal here"):
        env.step(mask.argmin())
    env.step(mask.argmax())
    assert env.last()[0]["action_mask"].sum() == mask.sum() - 1
