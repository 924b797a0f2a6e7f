import copy
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules.errors import RecordError
from games.rules.presets import PRESETS
from games.rules.verify import verify
from tests.support.fuzzing import any_json

FIXTURES = Path(__file__).parents[2] / "fixtures" / "records"


def recorded(preset="standard"):
    return json.loads((FIXTURES / f"{preset}.json").read_text())


def changed(record, path, value):
    record = holder = copy.deepcopy(record)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value(holder[path[-1]]) if callable(value) else value
    return record


@pytest.mark.parametrize("preset", PRESETS)
def test_a_recorded_match_still_replays(preset):
    record = recorded(preset)
    card = verify(record)
    assert (card.rules.preset, card.totals, card.winners()) == (preset, record["totals"], record["winners"])


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("seed",), "ab" * 32, "Round 1: seat 0's hand is not the one that the seed deals"),
        (("seed",), None, "seed must be 64 hexadecimal digits"),
        (("rounds", 2, "kitty"), lambda cards: cards[::-1], "Round 3: the kitty"),
        (("rounds", 1, "dealer"), lambda seat: (seat + 1) % 3, "Round 2: the dealer"),
        (("rounds", 0, "moves", 6, "seat"), lambda seat: (seat + 1) % 3, 'Round 1, move 7: "seat"'),
        (("rounds", 0, "moves", 1, "choice"), ["NT"], "Round 1, move 2: You cannot name no trumps"),
        (("rounds", 0, "moves"), lambda moves: moves[:-1], "Round 1, move 50: missing"),
        (
            ("rounds", 0, "moves"),
            lambda moves: moves + moves[-1:],
            "Round 1, move 51: the round is already over",
        ),
        (("rounds", 4, "scores"), [9, 9, 9], "Round 5: the scores should be"),
        (("rounds",), lambda rounds: rounds[:-1], "stops after round 8"),
        (("rounds",), lambda rounds: rounds + rounds[-1:], "Round 10: the match ended"),
        (("totals",), [99, 0, 0], "The totals should be"),
        (("winners",), [], "The winners should be"),
        (("rules", "meez"), True, "Rules: meez"),
        (("format",), 2, "format is 2"),
    ],
)
def test_a_doctored_record_gets_the_place_and_the_cause(path, value, message):
    with pytest.raises(RecordError, match=message):
        verify(changed(recorded(), path, value))


def test_a_paper_record_has_its_scores_checked():
    record = recorded("polish") | {"seed": None}
    for played in record["rounds"]:
        played.update(hands=None, kitty=None, moves=[])
    assert verify(record).totals == record["totals"]
    with pytest.raises(RecordError, match="Round 2: The tricks total 3"):
        verify(changed(record, ("rounds", 1, "tricks_won"), [1, 1, 1]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"totals": [5, -1, -3]}, "add up to"),
        ({"totals": [5, -5]}, "Give 3 totals"),
        ({"totals": [5, "-1", -4]}, "whole numbers"),
        ({"winners": [1]}, "The winners should be"),
        ({"seed": "ab" * 32}, "one round or more"),
    ],
)
def test_a_record_of_totals_alone_must_be_possible(damage, message):
    record = recorded() | {"seed": None, "rounds": [], "totals": [5, -1, -4], "winners": [0]}
    assert verify(record).results == []
    with pytest.raises(RecordError, match=message):
        verify(record | damage)


@given(st.data(), any_json, st.booleans())
@pytest.mark.slow
def test_any_damage_is_a_record_error_or_harmless(data, value, on_paper):
    record = recorded()
    if on_paper:
        record["seed"] = None
        for played in record["rounds"]:
            played.update(hands=None, moves=[])
    path, holder = [], record
    while isinstance(holder, dict | list) and holder and (not path or data.draw(st.integers(0, 3))):
        path.append(
            data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        )
        holder = holder[path[-1]]
    with suppress(RecordError):
        assert verify(changed(record, path, value)).totals == record["totals"]
