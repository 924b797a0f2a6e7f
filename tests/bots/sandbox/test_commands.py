"""WebAssembly commands, built from C or written out."""

import re

import pytest
from wasmtime import wat2wasm

from bots.sandbox import bundles, compiled, engine
from tests.bots.sandbox.playing import ask, c, play

pytestmark = pytest.mark.slow

MEMORY = '(memory (export "memory") 1)'
START = '(func (export "_start"))'


def written(text):
    return bundles.from_upload("bot.wasm", bytes(wat2wasm(f"(module {text})")))


@pytest.mark.parametrize(
    ("body", "cause", "detail"),
    [
        ("getchar(); for (volatile int i = 0;; i++);", "timeout", "thought for all"),
        ("sleep(3600);", "blocked", "cannot sleep"),
        ("exit(7);", "exited", "status 7"),
        ("abort();", "crashed", "unreachable"),
        ("int (*volatile again)(void) = main; again(); again();", "crashed", "too deeply"),
        ("for (;;) { char *volatile p = malloc(1 << 20); if (!p) abort(); }", "out_of_memory", "128 MB"),
        ('for (;;) fprintf(stderr, "%999d", 1);', "too_large", "printed more"),
        ("for (;;) putchar('x');", "too_large", "reply is over"),
        ('puts("KS");', "garbled", "must be JSON"),
        ("write(2, (void *)0xfffffff0, 100);", "crashed", "outside its memory"),
        ('send(3, "x", 1, 0);', "blocked", "no network"),
    ],
)
def test_misbehaving_is_a_fault_with_its_cause_and_the_match_goes_on(body, cause, detail):
    table = play(c(body), think_ms=20)
    assert (table.faults[0].cause, len(table.faults), table.game.is_over) == (cause, 3, True)
    assert detail in table.faults[0].detail


def test_there_are_no_files_no_environment_and_nothing_kept(tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("host secret")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAMPLE_SECRET", "host secret")
    bundle = c(
        f"""
        static int runs; __wasi_fd_t opened;
        fprintf(stderr, "%d %d %d %d %d", ++runs, !!fopen("{tmp_path}/secret", "r"), !!fopen("written", "w"),
                !!getenv("SAMPLE_SECRET"), !__wasi_path_open(3, 0, "secret", 0, ~0, ~0, 0, &opened));
        """
    )
    assert [ask(bundle).output for _ in range(2)] == ["1 0 0 0 0"] * 2
    assert [path.name for path in tmp_path.iterdir()] == ["secret"]


def test_the_clock_and_chance_follow_from_the_seed():
    bundle = c(
        """
        struct timespec now; unsigned chance; getentropy(&chance, sizeof chance);
        clock_gettime(CLOCK_REALTIME, &now); fprintf(stderr, "%lld %ld %u", now.tv_sec, now.tv_nsec, chance);
        """
    )
    first, again, other = (
        [call.answer.output for call in play(bundle, seed=s * 32).calls] for s in ("12", "12", "34")
    )
    assert first == again
    assert first[0].startswith("946684800 ")
    assert len({output.split()[2] for output in first + other}) == 6


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        (MEMORY, "no _start"),
        (START, "no memory"),
        (f'(import "env" "system" (func)) {MEMORY} {START}', "no env.system"),
        (f'(import "wasi_snapshot_preview1" "fd_write" (func (param f32))) {MEMORY} {START}', "fd_write"),
        (f'(memory (export "memory") 4000) {START}', "more than 128 MB"),
        (f"{MEMORY} (memory 1) {START}", "memory count"),
        (f'(memory (export "memory") 1 1 shared) {START}', "not valid WebAssembly"),
        (f"{MEMORY} (table 900000000 funcref) {START}", "table"),
        (f'{MEMORY} (func $again (export "_start") (call $again))', "recursed too deeply"),
        (f"{MEMORY} (func $spin (loop (br 0))) (start $spin) {START}", "to load"),
    ],
)
def test_a_module_that_cannot_run_here_says_why(text, detail, monkeypatch):
    monkeypatch.setattr(engine.limits, "LOAD_MS", 50)
    assert detail in play(written(text), think_ms=1).faults[0].detail


def test_work_that_burns_little_fuel_is_stopped_too(monkeypatch):
    monkeypatch.setattr(engine, "_BACKSTOP_SECONDS", 0.5)
    monkeypatch.setattr(engine, "_BACKSTOP_FACTOR", 0)
    monkeypatch.setattr(engine.limits, "FUEL_PER_MS", 10**12)
    assert ask(written(f'{MEMORY} (func (export "_start") (loop (br 0)))')).verdict == "timeout"


def test_compiled_code_is_kept_within_a_bound_and_a_cache_that_cannot_be_written_stops_nothing(
    tmp_path, monkeypatch
):
    first, second = (written(f"{MEMORY} {START} (global i32 (i32.const {each}))") for each in (1, 2))
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiled, "_BYTES_KEPT", len(compiled.native_code(first)))
    assert compiled.is_ready(first.digest)
    compiled.native_code(second)
    assert [compiled.is_ready(each.digest) for each in (first, second)] == [False, True]

    (tmp_path / "file").touch()
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path / "file" / "cache"))
    if compiler := compiled.start(first.digest, lambda: first, "ada"):
        compiler.join()
    assert compiled.is_ready(first.digest)
    assert ask(first).verdict == "exited"


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_damaged_code_in_the_cache_is_compiled_again(kept, tmp_path, monkeypatch):
    bundle = written(f"{MEMORY} {START} (global i32 (i32.const {kept + 1000}))")
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    sound = compiled.native_code(bundle)
    [path] = tmp_path.glob("commands/*")
    path.write_bytes(sound[:kept])
    assert ask(bundle).verdict == "exited"
    assert path.read_bytes() == sound


def test_code_in_the_cache_from_another_processor_is_compiled_again(tmp_path, monkeypatch):
    bundle = written(f"{MEMORY} {START} (global i32 (i32.const 77))")
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    sound = compiled.native_code(bundle)
    [path] = tmp_path.glob("commands/*")
    foreign = re.sub(rb"(x86_64|aarch64)-", lambda found: b"riscv64-"[-len(found[0]) :], sound)
    assert foreign != sound
    path.write_bytes(foreign)
    assert ask(bundle).verdict == "exited"
    assert path.read_bytes() == sound


def test_a_compiler_that_the_machine_kills_is_not_held_against_the_file(tmp_path, monkeypatch):
    bundle, killed = written(f"{MEMORY} {START}"), tmp_path / "killed"
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    killed.write_text("#!/bin/sh\nkill -KILL $$\n")
    killed.chmod(0o700)
    with monkeypatch.context() as short_of_memory:
        short_of_memory.setattr("sys.executable", str(killed))
        with pytest.raises(RuntimeError, match="Could not run"):
            compiled.native_code(bundle)
        if compiling := compiled.start(bundle.digest, lambda: bundle, account=None):
            compiling.join()
        assert not compiled.is_ready(bundle.digest)  # Or a sandbox would compile it, outside the budget.
    assert compiled.native_code(bundle)
