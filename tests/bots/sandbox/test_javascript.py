"""JavaScript bots: what they have, what they lack, and how they fail."""

import re
import socket

import pytest

from bots.sandbox import bundles, limits
from tests.bots.sandbox.playing import SEED, ask, javascript, moves, play, printed
from tests.support.uploading import JAVASCRIPT_FIRST_OPTIONS as FIRST
from tests.support.uploading import javascript_bot, zipped

pytestmark = pytest.mark.slow


def test_a_zip_has_its_modules_and_json():
    top = """
        import { depth } from "./brain/depth.js";
        import weights from "../data/é.json" with { type: "json" };
        import { parts } from "./brain";
        const late = await import("./brain/index.js");
        console.log(depth, parts, late.parts, weights, "♠");
        console.error("%s of %d", "one", 2, new Set([3]), undefined);
    """
    files = {
        "bot/src/main.js": "\ufeff" + javascript_bot(top=top),
        "bot/src/brain/depth.js": 'import { parts } from "./index.js"; export const depth = parts - 1;',
        "bot/src/brain/index.js": "export const parts = 2; // No line ends this file.",
        "bot/data/é.json": '{"a": [5]}',
    }
    answer = ask(bundles.from_upload("bot.zip", zipped(files)))
    assert (answer.verdict, answer.output) == ("ok", '1 2 2 {"a":[5]} ♠\none of 2 [3] undefined\n')


def test_a_json_file_that_is_not_text_is_named():
    files = {"main.js": javascript_bot(top='import weights from "./w.json";'), "w.json": bytes(1000)}
    answer = ask(bundles.from_upload("bot.zip", zipped(files)))
    assert (answer.verdict, answer.detail[:18]) == ("crashed", "w.json is not JSON")


@pytest.mark.parametrize(
    "source",
    [
        f"export default function (observation) {{ {FIRST} }}",
        f"export default {{ first(observation) {{ {FIRST} }}, choose(seen) {{ return this.first(seen); }} }}",
        f"module.exports = {{ choose(observation) {{ {FIRST} }} }}",
        f"export async function choose(observation) {{ await null; {FIRST} }}",
        f"const first = (observation) => {{ {FIRST} }}; export let choose = (o) => ({{ choice: first(o) }})",
    ],
)
def test_choose_may_be_exported_in_the_usual_ways(source):
    assert play(bundles.from_upload("bot.mjs", source.encode())).faults == []


@pytest.mark.parametrize(
    ("main", "detail"),
    [
        (
            javascript_bot("fail()", top='import { fail } from "./lib/a.js"'),
            "TypeError at line 2 of lib/a.js",
        ),
        (javascript_bot("x = = 1"), "SyntaxError at line 3 of main.js"),
        ("export async function choose() {\nawait 1;\nmissing() }", "ReferenceError at line 3 of main.js"),
        ("\nthrow new RangeError('no')", "RangeError at line 2 of main.js: no"),
        ("function choose() {}", "must export a function choose"),
        ('import "./Lib/A.js"', "Did you mean lib/a.js?"),
        ('import "node:fs"', "no module node:fs, imported by main.js. Import only your own"),
        ('const fs = require("fs")', "Use import"),
    ],
)
def test_an_error_says_where_it_is_or_what_would_work(main, detail):
    files = {"main.js": main, "lib/a.js": "export function fail() {\n  null.x;\n}"}
    assert detail in ask(bundles.from_upload("bot.zip", zipped(files))).detail


@pytest.mark.parametrize(
    ("body", "cause", "detail"),
    [
        ("for (;;);", "timeout", "thought for all of its"),
        ("for (;;) Date.now();", "timeout", "thought for all of its"),
        ("return (async () => { for (;;) await null; })();", "timeout", "thought for all of its"),
        ("/(a+)+$/.test('a'.repeat(60) + '!');", "timeout", "thought for all of its"),
        ("setTimeout(() => {}, 1000);", "blocked", "cannot sleep"),
        ("return new Promise(() => {});", "crashed", "never settles"),
        ("choose(observation);", "crashed", "too deeply"),
        ("JSON.parse('['.repeat(100000));", "crashed", "too deeply"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e6));", "out_of_memory", "out of memory"),
        ("for (;;) console.log('x'.repeat(100));", "too_large", "printed more than 64 KB"),
        ("return ['x'.repeat(1e6)];", "too_large", "reply is over"),
        ("return new Set(['KS']);", "garbled", "not a Set"),
        ("return;", "garbled", "not undefined"),
        ("return ['XX\\0\\ud800'.repeat(200)];", "illegal", ""),
        ("throw { toJSON() { throw 1; }, get message() { throw 2; } };", "crashed", ""),
    ],
)
def test_misbehaving_is_a_fault_with_its_cause_and_the_match_goes_on(body, cause, detail):
    table = play(javascript(body), javascript(), think_ms=20)
    assert (table.faults[0].cause, table.game.is_over) == (cause, True)
    assert detail in table.faults[0].detail
    assert [fault.seat for fault in table.faults] == [0, 0, 0]


def test_outside_a_match_a_runaway_is_shown_where_it_was(monkeypatch):
    monkeypatch.setattr(limits, "BANK_MS", 100)
    answer = ask(javascript("for (;;) Math.abs(1);"))
    assert answer.verdict == "timeout"
    assert re.search(r"choose \(main.js:[23]:", answer.traceback)


def test_loading_has_an_allowance_of_its_own(monkeypatch):
    monkeypatch.setattr(limits, "LOAD_MS", 200)
    table = play(javascript(top="while (performance.now() < 150);"), think_ms=5)
    assert (table.faults, table.chairs[0].clock.bank_ms) == ([], 100)
    assert ask(javascript(top="for (;;);")).detail == "The bot took more than 200 ms to load."


def test_nothing_of_the_host_can_be_reached(tmp_path, monkeypatch):
    (secret := tmp_path / "secret.json").write_text('"host secret"')
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        tries = [
            *(f"import('{name}')" for name in (secret, "./secret.json", f"../..{secret}", "qjs:std", "os")),
            f"require('{secret}')",
            f"fetch('http://127.0.0.1:{listener.getsockname()[1]}/')",
            "process.env",
            "std.getenv('HOME')",
        ]
        for attempt in tries:
            answer = ask(javascript(top=f"console.log('got', await {attempt});"))
            assert (answer.verdict in ("crashed", "blocked"), answer.output) == (True, ""), attempt
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_bot_remembers_within_its_seat_and_match_only_even_after_an_error():
    bundle = javascript("console.log(++calls); if (calls === 2) throw new Error();", top="let calls = 0;")
    for _ in range(2):
        table = play(bundle, bundle, rounds=2)
        for seat in (0, 1):
            counts = [int(text) for text in printed(table, seat)]
            assert counts == list(range(1, max(len(counts), 32) + 1))


def test_one_seed_repeats_exactly_and_each_seat_and_seed_has_its_own_chance():
    body = """
        let steps = 0;
        for (const until = performance.now() + 1; performance.now() < until; ) steps += Math.random();
        console.log(steps, new Date().toString());
        observation.decision.options.sort(() => Math.random() - 0.5);
    """
    first, again = play(javascript(body)), play(javascript(body))
    assert first.faults == []
    assert (moves(first), printed(first)) == (moves(again), printed(again))
    assert "Jan 01 2000 00:00:00 GMT+0000" in printed(first)[0]
    chance = javascript(top="console.log(Math.random());")
    tables = [play(chance, chance, seed=seed) for seed in (SEED, "34" * 32)]
    assert len({printed(table, seat)[0] for table in tables for seat in (0, 1)}) == 4
