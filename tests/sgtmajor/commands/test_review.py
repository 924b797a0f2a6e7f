"""`sgtmajor review`, on the records of a duel."""

import json
import re
import sys
from argparse import ArgumentParser

import pytest

from benchmarks.matches import play_match, seed_for
from bots.house import heuristic
from bots.house.registry import choose_at_random
from bots.review.evaluation.match import review_match
from games.rules.record import record_of
from games.rules.ruleset import resolve
from sgtmajor.commands import review
from tests.support.site import Site


def record(number=0, rounds=1):
    seed, players = seed_for("test", number), [choose_at_random, heuristic.choose, heuristic.choose]
    game = play_match(resolve({"rounds": rounds}), seed, players)
    return record_of(game, ["mine", "house-heuristic", "house-heuristic"], seed)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Call it with the arguments, for the exit status and what was printed on each stream."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.jsonl").write_text(json.dumps(record(rounds=2)))
    parser = ArgumentParser()
    review.add_arguments(parser)
    return lambda *arguments: (review.run(parser.parse_args(arguments)), *capsys.readouterr())


@pytest.mark.slow
def test_the_figures_are_the_reviews_and_the_worst_positions_make_a_suite(run, tmp_path, monkeypatch):
    status, out, _ = run("duel.jsonl", "--json", "--save-worst", "worst.jsonl", "--worst", "3")
    players, seat = json.loads(out)["players"], review_match(record(rounds=2))["seats"][0]
    assert (status, players["mine"]["rounds"], players["house-heuristic"]["rounds"]) == (0, 2, 4)
    assert players["mine"]["points_lost_per_round"] == pytest.approx(seat["points_lost"] / 2, abs=0.002)
    by_kind, first = players["mine"]["by_kind"], players["mine"]["worst"][0]
    assert first["type"] == max(by_kind, key=by_kind.get)
    assert re.search(
        r"Target [853], (as the dealer|with the dealer on the \w+)\. Holding", run("duel.jsonl")[1]
    )

    saved = [json.loads(line) for line in (tmp_path / "worst.jsonl").read_text().splitlines()]
    assert [each["player"] for each in saved] == ["mine"] * 3
    monkeypatch.setattr(sys, "path", sys.path[:])
    for bot, key, status in (("stubborn.py", "choice", 1), ("mended.py", "best", 0)):
        answers = {each["observation"]["version"]: each[key] for each in saved}
        (tmp_path / bot).write_text(
            f"def choose(observation):\n    return {answers}[observation['version']]\n"
        )
        found, out, _ = run("worst.jsonl", "--against", bot, "--no-sandbox", "--json")
        losses = [each["loss"] for each in json.loads(out)["positions"]]
        assert (found, losses) == (status, [each["loss"] * status for each in saved])

    (tmp_path / "broken.py").write_text("def choose(observation):\n    return 1 / 0\n")
    status, out, _ = run("worst.jsonl", "--against", "broken.py", "--no-sandbox")
    assert (status, out.count("FAILED with a fault"), "0 of 3 passed" in out) == (1, 3, True)


@pytest.mark.parametrize(
    ("content", "arguments", "complaint"),
    [
        ("{", [], "bad.json is not JSON"),
        ("", [], "no match to review"),
        ("[]", [], "bad.json, record 1: A record is a JSON object."),
        (record() | {"totals": [9, 9, 9]}, [], "The totals"),
        (record() | {"players": None}, [], "three names"),
        (record(), ["--player", "yours"], "'yours' played in none"),
        (record(), ["--save-worst", "bad.json"], "holds the records"),
        (record(), ["--save-worst", "no/such/folder"], "Cannot write"),
        (record(), ["--against", "house-random"], "not an observation"),
        ({"observation": {}}, [], "with --against"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else None,
)
def test_bad_input_is_named(run, tmp_path, content, arguments, complaint):
    (tmp_path / "bad.json").write_text(content if isinstance(content, str) else json.dumps(content))
    status, out, error = run("bad.json", *arguments)
    assert (status, out) == (2, "")
    assert complaint in error


@pytest.mark.slow
def test_it_needs_no_database_and_without_the_fast_extra_says_that_it_is_rough(tmp_path):
    (tmp_path / "duel.jsonl").write_text(json.dumps(record()))
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['numba'] = None\n")
    with Site(tmp_path, DATABASE_URL="postgres://nobody@127.0.0.1:1/none", PYTHONPATH=str(tmp_path)) as shell:
        out = shell.run("review", "duel.jsonl", "--player", "mine").stdout
    assert out.startswith("mine: ")
    assert "house-heuristic" not in out
    assert "This review is rough" in out
