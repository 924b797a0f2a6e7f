"""`duel` and `verify`, run as commands."""

import json
import random

import pytest

from bots.driving.turns.duel import Triple
from sgtmajor.commands.duel_report import DuelReport
from tests.support.referee import rules
from tests.support.site import ROOT, Site

RECORD = ROOT / "tests" / "fixtures" / "records" / "classic.json"


@pytest.fixture
def shell(tmp_path):
    """A database that cannot be reached shows that none is needed."""
    with Site(tmp_path, DATABASE_URL="postgres://nobody@127.0.0.1:1/none") as site:
        yield site
    assert not (tmp_path / "data").exists()


def duel(shell, *arguments):
    return json.loads(shell.run("duel", *arguments, "--json", "--estimate-deals", "0").stdout)


@pytest.mark.slow
def test_a_duel_repeats_from_its_seed_and_its_records_add_up(shell):
    arguments = ["house-heuristic", "house-random", "--deals", "10", "--set", "rounds=3", "--seed", "7"]
    result = duel(shell, *arguments, "--records", "duel.jsonl", "--jobs", "1")
    assert duel(shell, *arguments, "--jobs", "2") == result
    records = [json.loads(line) for line in (shell.folder / "duel.jsonl").read_text().splitlines()]
    seats = [record["players"].index("house-heuristic") for record in records]
    assert (result["rounds"], result["faults"], seats) == (36, 0, [0, 1, 2] * 4)
    assert len({record["seed"] for record in records}) == 4
    points = sum(record["totals"][seat] for record, seat in zip(records, seats, strict=True))
    assert result["points_per_round"] == pytest.approx(points / 36, abs=1e-4)
    assert result["interval"][0] < result["points_per_round"] < result["interval"][1]
    assert shell.run("verify", "duel.jsonl").stdout.count(": OK.") == 12


@pytest.mark.slow
def test_a_duel_stops_once_it_is_settled_and_knows_that_lowest_wins(shell):
    result = duel(
        shell, "house-heuristic", "house-random", "--rules", "penalty", "--until-settled", "--seed", "1"
    )
    assert result["better"] == "A"
    assert result["rounds"] < 2700


def test_a_webhook_is_called_under_fresh_ids_and_failing_never_pays(shell, mock_bots):
    secret = "whsec_" + "A" * 32
    result = duel(shell, mock_bots.url("cheats"), "house-random", "--deals", "3", "--secret", secret)
    assert len({request.observation["match"] for request in mock_bots.requests}) == 3
    assert all("webhook-signature" in request.headers for request in mock_bots.requests)
    assert (result["faults"], result["fault_causes"][0]["cause"]) == (9, "illegal")
    assert result["points_per_round"] == pytest.approx(-16 / 3, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ada", "house-random"], "ada is not one of house-random"),
        (["house-random", "house-random", "--set", "meez=true"], "clashes with scoring"),
        (["house-random", "house-random", "--set", "targets=8,5,4"], "total 16"),
        (["house-random", "house-random", "--records", "no/folder"], "cannot write"),
    ],
)
def test_a_bad_duel_says_why(shell, arguments, words):
    done = shell.run("duel", *arguments, check=False)
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.slow
def test_looking_after_every_triple_rarely_crowns_one_of_two_equals():
    rng, crowned = random.Random(0), 0
    for _ in range(500):
        report = DuelReport(rules(), "", sequential=True)
        while report.rounds < 27 * 200 and not report.better:
            points = round(rng.gauss(0, 8))
            report.add(Triple(27, points, -points / 2))
        crowned += report.better is not None
    assert crowned <= 25


def test_verify_reads_a_record_however_a_shell_saved_it(shell):
    for encoding in ("utf-8-sig", "utf-16"):
        (shell.folder / f"{encoding}.json").write_text(
            json.dumps(json.loads(RECORD.read_text()), indent=2), encoding
        )
    assert shell.run("verify", "utf-8-sig.json", "utf-16.json").stdout.count(": OK.") == 2


def test_verify_fails_with_the_round_the_move_and_the_cause(shell):
    record = json.loads(RECORD.read_text())
    record["rounds"][0]["moves"][2]["choice"] = record["rounds"][0]["moves"][3]["choice"]
    (shell.folder / "doctored.json").write_text(json.dumps(record))
    (shell.folder / "empty.json").touch()
    done = shell.run("verify", "doctored.json", "empty.json", "absent.json", check=False)
    assert done.returncode == 1
    for words in ("Round 1, move 3: You do not hold", "holds no record", "Cannot read it"):
        assert words in done.stderr
