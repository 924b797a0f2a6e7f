"""Python bots in the runner: what they have, what they lack, and how they fail."""

import json
import os
import re
import socket
import subprocess
import sys

import pytest

from bots.sandbox import bundles, limits, runner
from games.rules.record import record_of
from games.rules.verify import verify
from tests.bots.sandbox.playing import SEED, ask, moves, play, printed, python
from tests.support.site import ROOT
from tests.support.uploading import python_bot, zipped

pytestmark = [pytest.mark.usefixtures("python_runner"), pytest.mark.slow]

# It thinks by the clock, and its choice hangs on the exact count, on chance, on addresses and on hashes.
SENSITIVE = """
import datetime, os, random, time, uuid

def choose(observation):
    until, steps = time.perf_counter() + 0.002, 0
    while time.perf_counter() < until:
        steps += len({str(steps + each) for each in range(20)})
    clocks = time.time_ns(), time.process_time(), datetime.datetime.now()
    print(steps, clocks, random.random(), os.urandom(4), uuid.uuid4(), id(object()), set(observation["hand"]))
    decision = observation["decision"]
    return random.Random(str(clocks)).sample(decision["options"], decision["min"])
"""


def test_the_example_webhook_bot_plays_unchanged():
    webhook, starter = (
        bundles.from_path(ROOT / f"examples/{name}_bot.py") for name in ("webhook", "starter")
    )
    table = play(webhook, rounds=3)
    assert table.faults == []
    assert moves(table) == moves(play(starter, rounds=3))


def test_a_zip_has_its_modules_and_data():
    top = """
        import json, os, sys, glob, statistics
        from pathlib import Path
        from brain import depth, parts
        sys.path.append(os.path.join(os.path.dirname(__file__), "lib"))
        import extra
        here = Path(__file__).resolve().parent
        print(depth.VALUE, parts.VALUE, extra.VALUE, statistics.VALUE, json.load(open("data/a.json")))
        print((here / "data" / "é.txt").read_text(), open("./data/b.bin", "rb").read(), os.path.isdir("data"))
        print(sorted(os.listdir("data")), glob.glob("data/*.json"), *here.glob("*/*.bin"))
    """
    files = {
        "main.py": "\ufeff" + python_bot(top=top).replace("\n", "\r\n"),
        "brain/__init__.py": "",
        "brain/depth.py": "from .parts import VALUE as _\nVALUE = _ - 1",
        "brain/parts.py": "VALUE = 2",
        "lib/extra.py": "VALUE = 3",
        "statistics.py": "VALUE = 4",
        "data/a.json": "[5]",
        "data/b.bin": b"\0\xff",
        "data/é.txt": "six ♠",
    }
    answer = ask(bundles.from_upload("bot.zip", zipped(files)))
    assert (answer.verdict, answer.traceback) == ("ok", "")
    assert answer.output.splitlines() == [
        "1 2 3 4 [5]",
        r"six ♠ b'\x00\xff' True",
        "['a.json', 'b.bin', 'é.txt'] ['data/a.json'] /bot/data/b.bin",
    ]


def test_everyday_uses_of_the_standard_library_work():
    """Many of these import something more only when they are called."""
    top = """
        import collections, copy, dataclasses, datetime, decimal, enum, fractions, functools, gzip, hashlib
        import heapq, importlib, logging, math, pickle, pprint, random, re, statistics, typing, warnings
        @dataclasses.dataclass(frozen=True, slots=True)
        class Card:
            rank: "int"
        class Pair(typing.NamedTuple):
            a: int
        Suit = enum.Enum("Suit", "S H")
        assert pickle.loads(gzip.decompress(gzip.compress(pickle.dumps(copy.deepcopy(Card(1)))))) == Card(1)
        assert collections.Counter("aab").most_common(1) == [("a", 2)]
        assert math.sumprod([1, 2], [3, 4]) == 11 and statistics.stdev([1, 3]) > 1
        datetime.datetime.strptime("2020", "%Y"), hashlib.sha256(b"").digest(), hashlib.md5(b"").digest()
        typing.get_type_hints(Card), pprint.pformat(Card(1))
        importlib.invalidate_caches(), 7 ** 30000 // 3 ** 999
        functools.singledispatch(len), decimal.Decimal(1) / 3, fractions.Fraction("1/3")
        re.compile(r"\\N{SPACE}")
        logging.warning("logged")
        warnings.warn("warned")
    """
    answer = ask(python(top=top))
    assert (answer.verdict, answer.traceback) == ("ok", "")
    assert "logged" in answer.output
    assert "warned" in answer.output


@pytest.mark.parametrize(
    ("body", "cause", "detail"),
    [
        ("while True: pass", "timeout", "thought for all of its"),
        ("import time\nwhile True: time.time()", "timeout", "thought for all of its"),
        ("import time; time.sleep(3600)", "blocked", "cannot sleep"),
        ("import select; select.select([], [], [], 3600)", "blocked", "cannot sleep"),
        ("import sys; sys.exit()", "exited", "exited at line 3"),
        ("import os; os._exit(0)", "exited", "exited"),
        ("choose(observation)", "crashed", "RecursionError"),
        ("x = []\nfor _ in range(20000): x = [x]\nrepr(x)", "crashed", "recurs"),
        ("x = []\nwhile True: x.append(bytes(10**6))", "out_of_memory", "out of memory"),
        ("while True: print('x' * 100)", "too_large", "printed more than 64 KB"),
        ("return ['x' * 10**6]", "too_large", "reply is over"),
        ("return {'KS'}", "garbled", "not set"),
        ("return None", "garbled", "list of strings"),
        ("return ['XX\\0\\ud800' * 200]", "illegal", ""),
        ("input()", "crashed", "EOFError"),
    ],
)
def test_misbehaving_is_a_fault_with_its_cause_and_the_match_goes_on(body, cause, detail):
    table = play(python(body), python(), think_ms=20)
    first = table.faults[0]
    assert first.cause == cause
    assert detail.lower() in first.detail.lower()
    assert [fault.seat for fault in table.faults] == [0, 0, 0]
    verify(record_of(table.game, ["a", "b", "c"], SEED))


@pytest.mark.parametrize("where", [{"body": "while True:\n    pass"}, {"top": "x = 1\nwhile True: pass"}])
def test_outside_a_match_a_runaway_is_shown_where_it_was(where, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_MS", 500)
    monkeypatch.setattr(limits, "BANK_MS", 200)
    answer = ask(python(**where))
    assert answer.verdict == "timeout"
    assert re.search(r'"main.py", line [2-4], in .*\n.*(while|pass)', answer.traceback)


def test_loading_has_an_allowance_of_its_own(monkeypatch):
    monkeypatch.setattr(limits, "LOAD_MS", 400)
    thinks = "import time\nwhile time.monotonic() < {}: sum(range(10000))"
    table = play(python(top=thinks.format(0.3)), think_ms=5)
    assert (table.faults, table.chairs[0].clock.bank_ms) == ([], 100)
    assert (
        ask(python(top=thinks.format(0.41))).detail == f"The bot took more than {limits.LOAD_MS} ms to load."
    )


def test_thinking_beyond_the_allowance_draws_on_the_bank():
    body = """
        print(observation["time_left_ms"], observation["deadline"], observation["match"][:8])
        until = time.monotonic() + 0.0305
        while time.monotonic() < until: sum(range(100))
    """
    table = play(python(body, top="import time"), think_ms=10)
    assert printed(table)[0] == "210 None 00000000\n"
    assert table.calls[0].answer.elapsed_ms in (31, 32)
    assert {fault.cause for fault in table.faults} == {"timeout"}
    assert [call.answer.verdict for call in table.calls].index("timeout") == 9


def test_no_file_of_the_host_can_be_read_or_written(tmp_path, monkeypatch):
    secret, target = tmp_path / "secret.txt", tmp_path / "written.txt"
    secret.write_text("host secret")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAMPLE_SECRET", "host secret")
    # The runner's own open() is only a convenience, so each way is also tried beneath it.
    tries = [
        *(f"open({path!r}).read()" for path in (str(secret), "secret.txt", f"../..{secret}")),
        *(f"_io.FileIO({path!r}).read()" for path in (str(secret), "secret.txt", "/0/runner_app.py")),
        *(f"posix.listdir({path!r})" for path in ("/", ".", str(tmp_path))),
        *(
            f"{opener}({path!r}, 'w')"
            for opener in ("open", "_io.FileIO")
            for path in (str(target), "main.py")
        ),
        f"posix.mkdir({str(target)!r})",
        f"posix.unlink({str(secret)!r})",
        "posix.read(0, 10)",
        "posix.read(3, 10)",
        "os.environ['SAMPLE_SECRET']",
        "posix.environ[b'SAMPLE_SECRET']",
        "posix.system('true')",
    ]
    for attempt in tries:
        answer = ask(python(f"print('got', {attempt})", top="import _io, os, posix"))
        assert answer.verdict in ("crashed", "blocked"), attempt
        assert answer.output == "", attempt
    assert (secret.read_text(), target.exists()) == ("host secret", False)
    assert "cannot write files" in ask(python("open('notes.txt', 'a')")).detail


def test_nothing_reaches_a_listener():
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        address = tcp.getsockname()
        for attempt in (
            f"urllib.request.urlopen('http://127.0.0.1:{address[1]}/')",
            f"socket.create_connection({address})",
            f"_socket.socket().connect({address})",
            f"_socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "_socket.socket().bind(('127.0.0.1', 0))",
        ):
            answer = ask(python(attempt, top="import _socket, socket, urllib.request"))
            assert answer.verdict == "blocked", attempt
            assert "no network" in answer.detail, attempt
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_bot_remembers_within_its_seat_and_match_only():
    bundle = python("math.calls = getattr(math, 'calls', 0) + 1\nprint(math.calls)", top="import math")
    for _ in range(2):
        table = play(bundle, bundle, rounds=2)
        for seat in (0, 1):
            counts = [int(text) for text in printed(table, seat)]
            assert counts == list(range(1, len(counts) + 1))


def test_one_seed_repeats_exactly_and_each_seat_and_seed_has_its_own_chance():
    bundle = bundles.from_upload("bot.py", SENSITIVE.encode())
    first, again = play(bundle), play(bundle)
    assert first.faults == []
    assert (moves(first), printed(first)) == (moves(again), printed(again))
    chance = python(top="import random\nprint(random.random())")
    tables = [play(chance, chance, seed=seed) for seed in (SEED, "34" * 32)]
    assert len({printed(table, seat)[0] for table in tables for seat in (0, 1)}) == 4


@pytest.mark.timeout(900)
def test_processes_that_build_at_once_share_one_runner_which_agrees_with_another_build(tmp_path):
    (tmp_path / "bot.py").write_text(SENSITIVE)
    script = f"""if True:
        import json
        from bots.sandbox import bundles
        from tests.bots.sandbox.playing import play
        table = play(bundles.from_path({str(tmp_path / "bot.py")!r}))
        print(json.dumps([call.answer.output for call in table.calls]))
    """
    environment = os.environ | {"SGTMAJOR_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-c", script]
    both = [subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [json.loads(process.communicate()[0]) for process in both]
    assert outputs == [printed(play(bundles.from_path(tmp_path / "bot.py")))] * 2
    assert sorted(path.suffix for path in (tmp_path / "cache").iterdir()) == [".cwasm", ".lock"]


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path / "file" / "cache"))
    with pytest.raises(runner.RunnerError, match="file/cache"):
        runner.build()
