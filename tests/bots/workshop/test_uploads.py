"""Uploading bots through the API, and playing them in stored matches."""

import hashlib
from threading import Event

import pytest
from django.test import Client as Browser

from bots.driving.services import driver
from bots.driving.services.matches import queue_matches
from bots.driving.turns import sandboxed
from bots.kinds import thinking
from bots.sandbox import bundles, compiled, limits, runner
from bots.workshop.models.bot import Version
from bots.workshop.models.bundle import Bundle
from bots.workshop.models.log import Call, Check
from bots.workshop.services import checks, log, uploads
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import Terms
from games.rules.record import record_of
from games.rules.ruleset import resolve
from tests.support import api
from tests.support.api import HOUSE, error_of
from tests.support.arenas import arena
from tests.support.contests import entry_of
from tests.support.servers import until
from tests.support.uploading import STARTER, compiled_c, javascript_bot, python_bot, upload, zipped

pytestmark = [pytest.mark.usefixtures("python_runner"), pytest.mark.slow]

# Its choice depends on all that it has seen, on the clock, on chance and on the order of a set.
FICKLE = """
import random, time, zlib
seen = 0

def choose(observation):
    global seen
    now = observation, time.time(), time.process_time(), random.random(), set(observation["hand"])
    seen = zlib.crc32(repr(now).encode(), seen)
    decision = observation["decision"]
    return random.Random(seen).sample(decision["options"], decision["min"])
"""


def moves_of(record):
    return [round_["moves"] for round_ in record["rounds"]]


def offline(match_id, players, **options):
    match = Match.objects.get(pk=match_id)
    players = [
        each if each.startswith("house-") else bundles.from_upload("a.py", each.encode()) for each in players
    ]
    table = sandboxed.play_match(match.rules, match.seed, players, **options)
    return moves_of(record_of(table.game, ["a", "b", "c"], match.seed))


def play(client, seats, rounds=1):
    return client.post("matches/", {"seats": seats, "rules": {"rounds": rounds}})["id"]


def test_a_file_becomes_a_checked_bot_that_plays(alice, work):
    bot = upload(alice, "bots/", name="starter")
    assert (bot["kind"], bot["version"], bot["check"]["passed"]) == ("upload", 1, True)
    assert bot["hash"] == hashlib.sha256(STARTER.encode()).hexdigest()
    assert len(bot["check"]["findings"]) == 7
    match = play(alice, ["starter", *HOUSE])
    work()
    assert alice.get(f"matches/{match}/")["status"] == "finished"
    assert alice.list("bots/starter/faults/") == []
    seat = Match.objects.get(pk=match).seats.first()
    assert (seat.move_ms, seat.bank_ms, seat.match.lane) == (100, 2000, "compute")


@pytest.mark.sqlite_only
def test_each_format_makes_a_version_that_can_be_read_back(alice):
    upload(alice, "bots/", name="mine")
    files = {
        "bot.zip": zipped({"my bot/main.py": "from brain import choose", "my bot/brain.py": STARTER}),
        "bot.js": javascript_bot().encode(),
        "big.zip": zipped({"main.wasm": compiled_c(), "weights": "1"}),
        "bot.wasm": compiled_c(),
    }
    for name, content in files.items():
        version = upload(alice, "bots/mine/versions/", content, name, label=name)
        assert (version["format"], version["check"]["passed"]) == (name[4:], True)
        assert alice.get(f"bots/mine/versions/{version['number']}/") == version
        assert alice.http.get(f"/api/v1/bots/mine/versions/{version['number']}/file/").content == content
    relabelled = alice.post("bots/mine/versions/", {"label": "again"})
    assert relabelled == version | {"label": "again"}
    assert alice.post("bots/mine/versions/", {"url": None})["kind"] == "polling"


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("source", "decision", "detail", "line"),
    [
        (python_bot("x = 1\nx / 0"), "discard", "ZeroDivisionError at line 4 of main.py", "x / 0"),
        ("import json\nimport numpy\n", "load", "no module named numpy, imported at line 2", "import numpy"),
        ("def choose(:\n", "load", "SyntaxError at line 1", "def choose(:"),
        ("x = 1\n", "load", "must define a function choose", ""),
    ],
)
def test_a_failed_check_shows_the_authors_own_traceback(alice, source, decision, detail, line):
    check = upload(alice, "bots/", source, name="broken")["check"]
    first = check["findings"][0]
    assert (check["passed"], first["decision"], first["verdict"]) == (False, decision, "crashed")
    assert detail in first["detail"]
    assert line in first.get("traceback", "")
    assert "sandbox/guest" not in first.get("traceback", "")


def test_an_upload_takes_over_only_once_it_has_passed(alice, work, monkeypatch):
    broken = python_bot("1 / 0")
    upload(alice, "bots/", broken, name="mine")
    path = arena(alice, "mine", start=False)
    browser = Browser()
    browser.force_login(alice.player.user)

    def playing():
        entry = entry_of(alice, path, "mine")
        assert entry["version"] == alice.get("bots/mine/")["version"]
        return entry["version"], entry["awaits_check"]

    def release(source):
        upload(alice, "bots/mine/versions/", f"{source}\n# {Version.objects.count()}")

    for source, number in ((broken, 2), (STARTER, 3), (broken, 3)):
        release(source)
        assert playing() == (number, False)
    assert Match.objects.get(pk=play(alice, ["mine", *HOUSE])).seats.first().pin.version.number == 3
    workshop = browser.get("/bots/mine/workshop/").text
    for words in ("since version 4 failed", "ZeroDivisionError", "1 / 0\n", "Upload version 5"):
        assert words in workshop

    with monkeypatch.context() as unbuilt:
        unbuilt.setattr(runner, "is_built", lambda: False)
        for source in (STARTER, STARTER, broken):
            release(source)
    assert playing() == (3, True)
    work()
    assert playing() == (6, False)
    alice.post(f"{path}cancel/")
    assert playing() == (6, False)

    passed = Check.objects.filter(version__number=6).get()
    Check.objects.bulk_create(Check(version=passed.version, passed=False) for _ in range(log.CHECKS_KEPT))
    log.prune()
    release(broken)
    assert playing() == (6, False)


def test_a_bad_file_is_refused_and_leaves_nothing(alice):
    assert error_of(upload(alice, "bots/", b"x", "bot.exe", name="a1", expect=400))["attr"] == "file"
    assert "empty" in error_of(upload(alice, "bots/", b"", name="a1", expect=400))["detail"]
    upload(alice, "bots/", b"#" * (limits.UPLOAD_BYTES + 1), name="a1", expect=413)
    both = upload(alice, "bots/", name="a1", url="http://127.0.0.1:1/", expect=400)
    assert error_of(both)["code"] == "file_and_url"
    assert (alice.list("bots/?mine=true"), Bundle.objects.count()) == ([], 0)


def test_code_and_output_are_the_owners_alone(alice, bob, stranger, work):
    bot = upload(alice, "bots/", python_bot('print("my secret\\0", "x" * 9000)'), name="chatty")
    match = play(alice, ["chatty", *HOUSE])
    work()
    output = alice.list("bots/chatty/calls/")[0]["output"]
    assert output.startswith("my secret")
    assert len(output) == limits.OUTPUT_KEPT
    for other in (bob, stranger, api.Client(bot["token"])):
        for path in ("versions/1/file/", "calls/", "checks/"):
            assert other.http.get(f"/api/v1/bots/chatty/{path}").status_code in (401, 403)
        shown = str([other.get(f"bots/chatty/{path}") for path in ("", "versions/", "versions/1/")])
        shown += str(other.get(f"matches/{match}/record/"))
        assert "my secret" not in shown
        assert bot["hash"] not in shown
    upload(bob, "bots/chatty/versions/", expect=403)


@pytest.mark.sqlite_only
def test_a_logged_position_can_be_put_to_a_new_version(alice, work):
    upload(alice, "bots/", python_bot("1 / 0"), name="mended")
    play(alice, ["mended", *HOUSE])
    work()
    call = alice.list("bots/mended/calls/")[0]
    assert "1 / 0" in call["traceback"]
    upload(alice, "bots/mended/versions/")
    assert alice.post(f"bots/mended/calls/{call['id']}/resend/")["verdict"] == "ok"


def test_the_server_plays_as_a_laptop_does_with_the_matchs_allowance(alice, work, settings):
    settings.MOST_THINK_MS = 300
    upload(alice, "bots/", FICKLE, name="fickle")
    lineup = [Player.objects.get(handle=each) for each in ("house-random", "fickle", "house-heuristic")]
    [match] = queue_matches(Terms(resolve({"rounds": 3}), think_ms=5000), [lineup])
    work()
    stored = moves_of(alice.get(f"matches/{match.pk}/record/"))
    players = ["house-random", FICKLE, "house-heuristic"]
    assert stored == offline(match.pk, players, think_ms=300)
    assert stored != offline(match.pk, players)


@pytest.mark.sqlite_only
def test_a_match_taken_up_by_new_processes_goes_on_the_same(alice, work, monkeypatch):
    """Alice copies the moves of a bot in her seat, so that the match has one right course."""
    upload(alice, "bots/", FICKLE, name="fickle")
    match = play(alice, ["alice", "fickle", "house-random"], rounds=2)
    expected = offline(match, [STARTER, FICKLE, "house-random"])
    own_moves = [move for moves in expected for move in moves if move["seat"] == 0]
    processes = thinking.Sandboxes(niceness=0)
    for number, move in enumerate(own_moves):
        if number in (5, 22):
            processes.stop()
            monkeypatch.setattr(thinking, "sandboxes_for_people", processes := thinking.Sandboxes(niceness=0))
        work()
        alice.move(alice.get(f"matches/{match}/observation/"), move["choice"])
    work()
    assert moves_of(alice.get(f"matches/{match}/record/")) == expected
    processes.stop()


@pytest.mark.sqlite_only
def test_a_runaway_forfeits_and_the_next_match_is_played(alice, work, mock_bots):
    upload(alice, "bots/", python_bot("while True: pass"), name="runaway")
    upload(alice, "bots/", name="starter")
    alice.post("bots/", {"name": "hook", "url": mock_bots.url("sound")})
    matches = [play(alice, ["runaway", "starter", third]) for third in ("house-random", "hook")]
    work()
    assert [alice.get(f"matches/{each}/")["status"] for each in matches] == ["finished"] * 2
    assert [fault["cause"] for fault in alice.list("bots/runaway/faults/")] == ["timeout"] * 6
    assert alice.list("bots/starter/faults/") == alice.list("bots/hook/faults/") == []


def test_nothing_is_held_against_a_bot_while_the_runner_is_built(alice, work, monkeypatch):
    with monkeypatch.context() as unbuilt:
        unbuilt.setattr(runner, "is_built", lambda: False)
        unbuilt.setattr(runner, "ready", lambda room: False)
        assert upload(alice, "bots/", name="early")["check"]["passed"] is None
        match = play(alice, ["early", *HOUSE])
        for _ in range(8):
            driver.drive(match)
        checks.run_requested(alice.list("bots/early/checks/")[0]["id"])
        waiting = Match.objects.get(pk=match)
        assert (waiting.status, waiting.version, waiting.deadline) == ("playing", 1, None)
    work()
    assert alice.get("bots/early/versions/1/")["check"]["passed"] is True
    assert alice.get(f"matches/{match}/")["status"] == "finished"
    assert alice.list("bots/early/faults/") == []


@pytest.mark.sqlite_only
def test_slow_compiling_holds_up_only_its_own_account(alice, bob, work, monkeypatch, tmp_path):
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(runner, "ready", lambda room: False)
    slow, compiling, may_finish = [b"\0asm\1\0\0\0" + bytes([each]) for each in range(3)], [], Event()

    def held_up(content, most_bytes, compile=compiled._compile):
        compiling.append(content)
        if content in slow[:2]:
            may_finish.wait(120)
        return compile(content, most_bytes)

    monkeypatch.setattr(compiled, "_compile", held_up)
    with monkeypatch.context() as impatient:
        impatient.setattr(uploads, "_WAIT_SECONDS", 0)
        for number, content in enumerate(slow):
            assert upload(alice, "bots/", content, "a.wasm", name=f"slow{number}")["check"]["passed"] is None
    assert upload(bob, "bots/", compiled_c(), "a.wasm", name="quick")["check"]["passed"] is True
    matches = play(alice, ["slow0", *HOUSE]), play(bob, ["quick", *HOUSE])
    for match in matches:
        driver.drive(match)
    assert [Match.objects.get(pk=each).status for each in matches] == ["playing", "finished"]
    assert compiling == [slow[0], compiled_c()]
    driver.drive(play(alice, ["slow2", *HOUSE]))
    until(lambda: slow[2] in compiling, what="a match's file to pass its owner's checks")

    may_finish.set()
    work()
    assert "not valid WebAssembly" in alice.list("bots/slow2/checks/")[0]["findings"][0]["detail"]
    assert alice.get(f"matches/{matches[0]}/")["status"] == "finished"
    assert len(compiling) == 4


def test_an_operator_can_turn_uploads_off(alice, work, settings):
    upload(alice, "bots/", python_bot('print("ran")'), name="earlier")
    match = play(alice, ["earlier", *HOUSE])
    settings.UPLOADS = False
    assert error_of(upload(alice, "bots/", name="later", expect=403))["code"] == "uploads_off"
    upload(alice, "bots/earlier/versions/", expect=403)
    refused = alice.post("matches/", {"seats": ["earlier", *HOUSE]}, expect=400)
    assert error_of(refused)["code"] == "uploads_off"
    work()
    assert alice.get(f"matches/{match}/")["status"] == "finished"
    assert set(Call.objects.values_list("verdict", "output")) == {("unreachable", "")}
    assert alice.http.get("/api/v1/bots/earlier/versions/1/file/").status_code == 200


def test_deleting_an_account_erases_its_code_but_not_anothers_copy(bob, work):
    password = "a long sample password"
    ada = api.account("ada", password=password)
    upload(ada, "bots/", python_bot("1 / 0  # private"), name="hers")
    play(ada, ["hers", *HOUSE])
    work()
    upload(ada, "bots/hers/versions/")
    upload(bob, "bots/", name="his")
    ada.delete("me/", {"password": password})
    assert [bytes(bundle.content).decode() for bundle in Bundle.objects.all()] == [STARTER]
    assert not Call.objects.exists()
    assert [check.version.bot.player.handle for check in Check.objects.all()] == ["his"]


def test_deleting_an_account_erases_its_compiled_code(db):
    password = "a long sample password"
    ada, code = api.account("ada", password=password), compiled_c("int main(void) { return 21; }")
    upload(ada, "bots/", code, "bot.wasm", name="hers")
    bundle = Bundle.objects.get().load()
    compiled.native_code(bundle)
    assert compiled.is_ready(bundle.digest)
    ada.delete("me/", {"password": password})
    assert not compiled.is_ready(bundle.digest)
