import copy
import json

import pytest

from games.rules.errors import RecordError
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.record import record_of
from games.rules.replay import choices, positions
from tests.support.referee import play_out, random_choice, random_rules, rules, seeded


@pytest.mark.parametrize("case", range(20))
def test_a_record_gives_back_what_each_seat_saw_and_chose(case):
    rng, seed = seeded(case)
    game, seen = Game.from_seed(random_rules(rng), seed), []
    while decision := game.decision:
        observation = copy.deepcopy(observe(game, decision.seat))
        move = game.apply(decision.seat, random_choice(decision, rng), stand_in=rng.random() < 0.1)
        seen.append((observation, move))
    assert list(choices(json.loads(json.dumps(record_of(game, "abc", seed))))) == seen


def two_rounds():
    rng, seed = seeded(0)
    return record_of(play_out(Game.from_seed(rules(rounds=2, exchange="none"), seed), rng), "abc", seed)


def test_each_round_ends_on_a_position_with_its_result_and_no_move():
    record = two_rounds()
    ends = [
        (each.round.number, each.moves_made, each.round.result.scores)
        for each in positions(record)
        if each.move is None
    ]
    assert ends == [(1, 50, record["rounds"][0]["scores"]), (2, 50, record["rounds"][1]["scores"])]


def test_the_walk_stops_short_of_an_illegal_move():
    record, reached = two_rounds(), []
    moves = record["rounds"][0]["moves"]
    moves[3]["choice"] = moves[2]["choice"]
    with pytest.raises(RecordError, match="Round 1, move 4: You do not hold"):
        reached.extend(each.moves_made for each in positions(record))
    assert reached == [0, 1, 2]
