"""`duel` and `ask` with bots that are files, in the sandbox and outside it."""

import json
import subprocess
import sys

import pytest

from bots.house import choosing as house
from games.rules.game import Game
from sgtmajor import cli
from sgtmajor.kit import positions, read_records
from tests.support.referee import rules
from tests.support.servers import free_port, program
from tests.support.site import COMMAND, ROOT
from tests.support.uploading import STARTER, compiled_c, python_bot, zipped

SHORT = ["--deals", "1", "--set", "rounds=1", "--seed", "a"]
LINES = "import json, sys, time\nfor count, line in enumerate(sys.stdin):\n"
ANSWER = """    asked = json.loads(line)["decision"]
    print(json.dumps({"choice": asked["options"][: asked["min"]]}), flush=True)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """A command in this process and in an empty folder: its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sgtmajor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capfd.readouterr()

    return run


def result(run, *arguments):
    status, output, errors = run("duel", *arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_outside_the_sandbox_a_pickle_finds_its_trainers_class(run, tmp_path):
    top = "import pickle\nclass Model: pass\nassert pickle.loads(b'c__main__\\nModel\\n.') is Model"
    ours = sys.modules["__main__"]
    write(tmp_path / "bot.py", python_bot(top=top))
    assert result(run, "bot.py", "house-random", *SHORT, "--no-sandbox", "--jobs", "1")["faults"] == 0
    assert sys.modules["__main__"] is ours


@pytest.mark.slow
def test_one_bot_plays_alike_in_every_form(run, tmp_path, python_runner):
    write(tmp_path / "bot.py", STARTER)
    write(tmp_path / "folder" / "main.py", STARTER)
    write(tmp_path / "bot.zip", zipped({"wrapped/main.py": STARTER}))
    write(tmp_path / "bot.wasm", compiled_c())
    subprocess.run([program("clang"), ROOT / "examples/starter_bot.c", "-o", "native"], check=True)
    forms = [[name, *flag] for name in ("bot.py", "folder", "bot.zip") for flag in ([], ["--no-sandbox"])]
    write(tmp_path / "bot.js", (ROOT / "examples/starter_bot.js").read_text())
    write(tmp_path / "scripted" / "src" / "main.js", (tmp_path / "bot.js").read_text())
    write(tmp_path / "built.zip", zipped({"main.wasm": compiled_c(), "data.txt": ""}))
    forms += [["bot.js"], ["scripted", "--no-sandbox"], ["built.zip", "--jobs", "2"]]
    forms += [["bot.wasm"], ["native", "--no-sandbox"], ["bot.py", "--jobs", "2"]]
    first, *others = (result(run, name, "house-random", *SHORT, *flags) for name, *flags in forms)
    assert first["faults"] == 0
    assert others == [first] * len(others)
    assert "Add --no-sandbox" in run("duel", "native", "house-random")[2]


@pytest.mark.slow
def test_a_sandboxed_fault_that_rests_on_memory_and_chance_happens_again(run, tmp_path, python_runner):
    body = """
        drawn.append(random.random())
        if observation["round"] == 2 and len(observation["hand"]) == 9:
            print("\\x1b[2Jthinking")
            raise KeyError(sum(drawn))
    """
    write(tmp_path / "bot.py", python_bot(body, top="import random\ndrawn = []"))
    _, _, errors = run("duel", "bot.py", "house-random", "--deals", "1", "--set", "rounds=2")
    raised = next(line for line in errors.splitlines() if line.strip().startswith("KeyError"))
    assert "bot.py faulted in round 2, move " in errors
    assert "\x1b" not in errors
    status, output, _ = run(*errors.split("To run one again: sgtmajor ")[1].split())
    assert status == 1
    assert raised in output
    assert "thinking" in output


@pytest.mark.slow
def test_a_duel_stops_at_a_module_that_the_sandbox_lacks(run, tmp_path, python_runner):
    write(tmp_path / "bot.py", python_bot(top="import numpy"))
    status, output, errors = run("duel", "house-random", "bot.py")
    assert (status, output) == (2, "")
    assert "bot.py cannot play. The sandbox has no module named numpy" in errors
    assert "add --no-sandbox" in errors
    assert result(run, "house-random", "bot.py", *SHORT, "--no-sandbox")["faults"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["standard", "penalty", "polish"])
def test_the_search_starter_keeps_within_its_allowance(run, preset, python_runner):
    # One round has a whole match's bank, so it gets a smaller allowance.
    arguments = ["--deals", "1", "--set", "rounds=1", "--rules", preset, "--seed", "a", "--think-ms", "50"]
    played = result(run, ROOT / "examples/search_bot.py", "house-random", *arguments)
    assert played["faults"] == 0


def test_a_fault_prints_its_place_and_traceback_and_can_be_asked_again(run, tmp_path):
    body = """
        print("thinking")
        if len(observation["hand"]) == 14:
            1 / 0
    """
    bot = write(tmp_path / "bot.py", python_bot(body))
    status, output, errors = run(
        "duel", "bot.py", "house-random", *SHORT, "--no-sandbox", "--json", "--records", "r"
    )
    assert (status, json.loads(output)["faults"], errors.count("Traceback")) == (0, 3, 1)
    moves = next(read_records("r"))["rounds"][0]["moves"]
    number = next(number for number, move in enumerate(moves, start=1) if move.get("stand_in"))
    assert f"bot.py faulted in round 1, move {number} (play), crashed: The bot raised Zero" in errors
    assert 'bot.py", line 5, in choose' in errors
    assert "local.py" not in errors
    assert [len(each["observation"]["hand"]) for each in positions.load("duel-faults.jsonl")] == [14] * 3

    status, output, _ = run("ask", "bot.py", "duel-faults.jsonl", "--no-sandbox", "--only", "2")
    assert (status, output.count("ZeroDivisionError: ")) == (1, 1)
    bot.write_text(python_bot())
    assert run("ask", "bot.py", "duel-faults.jsonl", "--no-sandbox")[0] == 0
    assert run("ask", "house-heuristic", "duel-faults.jsonl")[1].count("(round 1, play): ") == 3
    assert "has positions 1 to 3" in run("ask", "house-random", "duel-faults.jsonl", "--only", "4")[2]


def test_two_versions_keep_their_own_modules_and_files_and_forget_each_match(run, tmp_path):
    body = """
        import helpers
        assert helpers.VERSION == open("version.txt").read()
        helpers.seats.add((observation["match"], observation["seat"]))
        assert len(helpers.seats) == 1
    """
    for version in ("v1", "v2"):
        write(tmp_path / version / "main.py", python_bot(body))
        write(tmp_path / version / "helpers.py", f"VERSION, seats = {version!r}, set()")
        write(tmp_path / version / "version.txt", version)
    assert result(run, "v1", "v2", *SHORT, "--no-sandbox", "--records", "r")["faults"] == 0
    assert next(read_records("r"))["players"] == ["v1", "v2", "v2"]
    assert not (tmp_path / "duel-faults.jsonl").exists()


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("sys.exit(3)", "exited"),
        ("print('debugging')", "garbled"),
        ("print('x' * 20000)", "too_large"),
        pytest.param("time.sleep(600)", "timeout", marks=pytest.mark.slow),
    ],
)
def test_a_program_that_speaks_lines_is_started_again_after_a_fault(run, tmp_path, trouble, cause):
    write(tmp_path / "bot.txt", f"{LINES}    if count == 10: {trouble}\n{ANSWER}")
    clock = ["--seconds-per-move", "2" if cause == "timeout" else "60", "--bank-seconds", "0"]
    played = result(run, f"{sys.executable} -S bot.txt", "house-random", *SHORT, *clock, "--no-sandbox")
    assert [(each["cause"], each["count"]) for each in played["fault_causes"]] == [(cause, 3)]


@pytest.mark.parametrize(
    ("source", "words"), [("def choose(:", "SyntaxError"), ("pass", "must define a function choose")]
)
def test_a_bot_that_cannot_load_stops_the_duel(run, tmp_path, source, words):
    write(tmp_path / "bot.py", source)
    status, output, errors = run("duel", "bot.py", "house-random", "--no-sandbox")
    assert (status, output, words in errors) == (2, "", True)


def test_a_closed_port_stops_the_duel(run):
    status, output, errors = run("duel", f"http://127.0.0.1:{free_port()}/", "house-random")
    assert (status, output) == (2, "")
    assert "cannot play. The connection was refused" in errors


def test_no_record_is_written_twice(run):
    two_deals = ["--deals", "2", "--jobs", "1", "--estimate-deals", "0"]
    for _ in range(2):
        result(run, "house-heuristic", "house-heuristic", *SHORT, *two_deals, "--records", "r")
    assert len({record["seed"] for record in read_records("r")}) == len(list(read_records("r"))) == 2


def test_house_play_does_not_depend_on_how_it_is_sliced():
    def choices(seconds):
        game = Game.from_seed(rules(rounds=3), "0a")
        while game.decision:
            game.take_rounds(house.play_rounds(game.position("0a"), ["house-random"] * 3, seconds))
        return [state.moves for state in game.rounds]

    assert choices(0) == choices(600)


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", *[ROOT / "tests/fixtures/records/classic.json"] * 2],
        pytest.param(["duel", "house-random", "house-random", *SHORT], marks=pytest.mark.slow),
        pytest.param(["help"], marks=pytest.mark.slow),
    ],
)
def test_a_command_stops_quietly_when_its_reader_has_gone(arguments, tmp_path, monkeypatch):
    monkeypatch.setenv("SGTMAJOR_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE", raising=False)
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 141)
