"""`duel` as an author's quick loop: the estimate, adding to a run, stopping, and exit statuses."""

import json
import signal
import subprocess

import pytest

from bots.driving.turns.duel import Triple
from bots.review.evaluation.strength import allowing_for_bias
from sgtmajor.commands import duel
from sgtmajor.commands.duel_report import DuelReport
from tests.sgtmajor.commands.test_duel_programs import result, run, write  # noqa: F401
from tests.support.referee import rules
from tests.support.servers import until
from tests.support.site import COMMAND
from tests.support.uploading import javascript_bot, python_bot

# ruff: noqa: F811

BOTS = ["house-heuristic", "house-random"]
SHORT = ["--set", "rounds=1", "--jobs", "1", "--seed", "a"]
QUICK = [*SHORT, "--estimate-deals", "0"]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["standard", "penalty"])
def test_the_estimate_stands_beside_the_score_and_more_is_better(run, preset):
    arguments = [*BOTS, *SHORT, "--rules", preset, "--deals", "6", "--estimate-deals", "4"]
    played = result(run, *arguments)
    estimate = played["estimate"]
    assert (played["rounds"], estimate["rounds"], played["judged_by"]) == (18, 12, "score")
    assert estimate["interval"][0] < estimate["lead_per_round"] < estimate["interval"][1]
    assert estimate["lead_per_round"] > 1
    assert "Estimate, from a review of 12 rounds" in run("duel", *arguments)[1]


@pytest.mark.slow
def test_faulting_does_not_borrow_the_stand_ins_estimate(run, tmp_path):
    write(tmp_path / "bot.py", python_bot("1 / 0"))
    played = result(run, "bot.py", "house-heuristic", *SHORT, "--deals", "2", "--no-sandbox")
    assert played["estimate"]["lead_per_round"] < -3


@pytest.mark.slow
def test_rules_that_the_review_cannot_judge_get_no_estimate(run):
    arguments = [*BOTS, "--rules", "polish", "--deals", "1", "--jobs", "1", "--judge-by", "estimate"]
    status, _, errors = run("duel", *arguments)
    assert (status, "cannot judge" in errors) == (2, True)


def test_a_verdict_by_the_estimate_allows_for_its_bias():
    def verdict(lead):
        report = DuelReport(rules(), "", sequential=False, by_estimate=True)
        for points in (-30, 30) * 5:
            report.add(Triple(27, points, -points / 2, estimate=27 * lead))
        return report.better

    assert [verdict(lead) for lead in (-0.5, 0.02, 0.5)] == ["B", None, "A"]
    low, high = allowing_for_bias((0.4, 0.6), rules())
    assert low < 0.4 < 0.6 < high


def test_adding_to_a_run_plays_the_next_deals(run):
    first = result(run, *BOTS, *QUICK, "--deals", "2", "--add-to", "run")
    added = result(run, *BOTS, *QUICK[:4], *QUICK[6:], "--deals", "3", "--add-to", "run")
    whole = result(run, *BOTS, *QUICK, "--deals", "5", "--until-settled")
    assert (first["rounds"], added) == (6, whole)


def test_a_run_is_not_added_to_on_other_terms(run, tmp_path):
    bot = write(tmp_path / "bot.py", python_bot())
    arguments = ["duel", "bot.py", "house-random", *QUICK, "--deals", "1", "--no-sandbox", "--add-to", "run"]
    assert run(*arguments)[0] == 0
    saved = (tmp_path / "run").read_text()
    assert "different set of rules" in run(*arguments, "--set", "exchange=none")[2]
    assert "the seed a" in run(*arguments, "--seed", "b")[2]
    assert "is not a run" in run(*arguments, "--add-to", "bot.py")[2]
    bot.write_text(python_bot("changed = True"))
    assert "different bot A" in run(*arguments)[2]
    assert (tmp_path / "run").read_text() == saved


@pytest.mark.slow
@pytest.mark.parametrize("main", ["main.js", "src/main.js"])
def test_a_run_can_be_kept_in_the_folder_of_its_bot(run, tmp_path, main):
    (tmp_path / main).parent.mkdir(exist_ok=True)
    write(tmp_path / main, javascript_bot("throw new Error();"))
    arguments = [".", "house-random", *QUICK, "--deals", "1", "--add-to", "run", "--records", "records"]
    assert [result(run, *arguments)["rounds"] for _ in range(2)] == [3, 6]
    write(tmp_path / "weights.json", "[]")
    assert "different bot A" in run("duel", *arguments)[2]


@pytest.mark.slow
def test_a_bots_error_cannot_send_commands_to_the_terminal(run, tmp_path):
    throw = r'throw new Error("\x1b[2Jgone");'
    write(tmp_path / "playing.js", javascript_bot(throw))
    write(tmp_path / "loading.js", javascript_bot(top=throw))
    duels = [("duel", name, "house-random", *QUICK, "--deals", "1") for name in ("playing.js", "loading.js")]
    for command in (*duels, ("ask", "playing.js", "duel-faults.jsonl", "--only", "1")):
        printed = "".join(run(*command)[1:])
        assert "main.js: \ufffd[2Jgone" in printed
        assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("bots", "deals", "statuses"),
    [(BOTS, 12, [0, 0]), (BOTS[::-1], 12, [1, 1]), (BOTS[:1] * 2, 3, [1, 0]), (BOTS, 1, [1, 1])],
)
def test_a_script_can_require_better_or_no_worse(run, bots, deals, statuses):
    arguments = ["duel", *bots, *QUICK, "--deals", deals, "--require"]
    assert [run(*arguments, wanted)[0] for wanted in ("better", "no-worse")] == statuses


def test_piped_progress_goes_to_standard_error(run, monkeypatch):
    monkeypatch.setattr(duel, "SECONDS_BETWEEN_LINES", 0)
    _, output, errors = run("duel", *BOTS, *QUICK, "--deals", "3", "--json")
    assert json.loads(output)["rounds"] == 9
    assert [line.partition(":")[0] for line in errors.splitlines()] == ["3 of 9 rounds", "6 of 9 rounds"]


def test_a_duel_that_is_stopped_before_a_verdict_says_so(run, tmp_path):
    body = """
        if len(open("run").readlines()) > 3:
            raise KeyboardInterrupt
    """
    write(tmp_path / "bot.py", python_bot(body))
    flags = ["--no-sandbox", "--until-settled", "--add-to", "run", "--require", "no-worse"]
    status, output, _ = run("duel", "bot.py", "house-heuristic", *QUICK, *flags)
    assert (status, output.splitlines()[-1]) == (1, "The duel was stopped before a verdict.")


@pytest.mark.slow
def test_sigterm_prints_the_result_so_far(tmp_path):
    saved = write(tmp_path / "run", "")
    flags = ["--deals", "1000000", "--estimate-deals", "0", "--jobs", "2", "--json", "--add-to", saved]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "duel", *BOTS, *flags], **pipes) as command:
        try:
            until(saved.read_text, 200)
        finally:
            command.send_signal(signal.SIGTERM)
        output, errors = command.communicate()
    assert (command.returncode, json.loads(output)["stopped"]) == (143, True)
    assert "Traceback" not in errors


def test_a_command_in_the_sandbox_is_pointed_to_the_flag(run):
    assert "Add --no-sandbox" in run("duel", "sh bot.sh", "house-random")[2]
