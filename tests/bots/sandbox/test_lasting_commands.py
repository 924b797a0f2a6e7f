"""A WebAssembly command lives for its match, and one that was written to answer once still plays."""

import subprocess
import sys
import threading

import pytest

from bots.kinds import seated
from bots.sandbox import bundles, limits
from tests.bots.sandbox.playing import ask, c, play, printed
from tests.support.site import ROOT
from tests.support.uploading import zipped

pytestmark = pytest.mark.slow

# The C starter, with names for its parts.
PARTS = f"""
#define main starter_main
#include "{ROOT}/examples/starter_bot.c"
#undef main
static char line[1 << 16], options[MOST][LENGTH];
static int turns;
static int next(void) {{ return fgets(line, sizeof line, stdin) && ++turns; }}
static void answer(const char *end) {{
    int count = choose(line, options);
    fprintf(stderr, "%d", turns);
    printf("{{\\"choice\\": [");
    for (int i = 0; i < count; i++) printf("%s\\"%s\\"", i ? ", " : "", options[i]);
    printf("]}}%s", end);
}}
static void think(int ms) {{
    struct timespec now;
    do {{
        for (volatile int i = 0; i < 50000; i++);
        clock_gettime(CLOCK_MONOTONIC, &now);
    }} while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < ms);
}}
#define ANSWER answer("\\n")
"""
LASTING = "while (next()) ANSWER;"


def bot(body):
    return c(body, PARTS)


def test_it_remembers_within_its_seat_and_match_only():
    for _ in range(2):
        table = play(bot(LASTING), bot(LASTING), rounds=2)
        assert table.faults == []
        for seat in (0, 1):
            counts = [int(text) for text in printed(table, seat)]
            assert counts == list(range(1, max(len(counts), 32) + 1))


def test_it_catches_up_after_it_is_unloaded(monkeypatch):
    whole = printed(play(bot(LASTING)))
    monkeypatch.setattr(seated, "_keep", lambda key, program: None)
    assert printed(play(bot(LASTING))) == whole


@pytest.mark.parametrize(
    "body",
    [
        "next(); ANSWER;",
        'next(); answer("");',
        "next(); ANSWER; exit(3);",
        "next(); ANSWER; ANSWER;",
        "next(); ANSWER; abort();",
        "next(); ANSWER; for (volatile int i = 0;; i++);",
        "next(); ANSWER; while (getchar() != EOF);",
        "fread(line, 1, sizeof line, stdin); turns++; ANSWER;",
        "while (fread(line, 1, sizeof line, stdin)) turns++, ANSWER;",
        "setvbuf(stdout, malloc(999), _IOFBF, 999); while (next()) ANSWER;",
    ],
)
def test_one_that_answers_only_once_is_started_again(body):
    table = play(bot(body), think_ms=5)
    assert (table.faults, set(printed(table)), table.chairs[0].clock.bank_ms) == ([], {"1"}, 100)


def test_one_that_exits_now_and_then_is_started_again():
    table = play(bot("while (turns < 3 && next()) ANSWER;"))
    assert (table.faults, printed(table)[:7]) == ([], [*"1231231"])


def test_loading_has_an_allowance_of_its_own_but_not_for_every_move(monkeypatch):
    monkeypatch.setattr(limits, "LOAD_MS", 200)
    table = play(bot(f"think(150); {LASTING}"), think_ms=5)
    assert (table.faults, table.chairs[0].clock.bank_ms) == ([], 100)
    slow = play(bot(f"think(201); {LASTING}"), think_ms=5)
    assert slow.faults[0].detail == "The bot took more than 200 ms to load."
    restarting = play(bot("think(20); next(); ANSWER;"))
    assert [call.answer.elapsed_ms for call in restarting.calls[:3]] == [1, 21, 21]


def test_work_after_an_answer_is_charged_to_the_next_move():
    table = play(bot("while (next()) { ANSWER; if (turns == 1) think(30); }"))
    assert [call.answer.elapsed_ms // 10 for call in table.calls[:3]] in ([0, 2, 0], [0, 3, 0])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("for (volatile int i = 0;; i++);", "timeout"),
        ("for (;;) usleep(500);", "timeout"),
        ("sleep(3600);", "blocked"),
        ("exit(7);", "exited"),
        ("abort();", "crashed"),
        ("for (;;) { char *volatile p = malloc(1 << 20); if (!p) abort(); }", "out_of_memory"),
        ('for (;;) fprintf(stderr, "%999d", 1);', "too_large"),
        ('for (;;) printf("%999d\\n", 1);', "too_large"),
        ('puts("KS"); continue;', "garbled"),
        ('send(3, "x", 1, 0);', "blocked"),
    ],
)
def test_misbehaving_in_mid_match_is_one_fault_and_then_it_starts_afresh(body, cause):
    table = play(bot(f"while (next()) {{ if (turns == 12) {{ {body} }} ANSWER; }}"), think_ms=5)
    assert [fault.cause for fault in table.faults] == [cause]
    assert printed(table)[12:14] == ["1", "2"]


def test_other_lines_on_standard_output_go_to_the_log():
    """AssemblyScript's console.error writes there."""
    table = play(bot('puts("Loading"); while (next()) { puts("Error: {\\"choice\\"}\\n{}"); ANSWER; }'))
    assert (table.faults, printed(table)[0]) == ([], 'Loading\nError: {"choice"}\n{}\n1')


def test_the_streams_cannot_be_read_or_written_at_an_offset():
    """Zig tries that first, and falls back only on ESPIPE."""
    body = """
        __wasi_size_t size; __wasi_iovec_t in = {(void *)line, 1}; __wasi_ciovec_t out = {(void *)line, 1};
        fprintf(stderr, "%d ", __wasi_fd_pread(0, &in, 1, 0, &size));
        fprintf(stderr, "%d", __wasi_fd_pwrite(1, &out, 1, 0, &size));
    """
    assert ask(bot(body)).output == "70 70"


def test_a_short_sleep_is_charged_as_thinking():
    assert ask(bot("next(); usleep(0); usleep(40000); ANSWER;")).elapsed_ms == 41


def test_a_zip_gives_it_its_own_files_to_read_and_no_others(tmp_path):
    (tmp_path / "secret").write_text("host secret")
    body = f"""
        struct stat status; char word[9] = ""; FILE *file = fopen("../data/w.txt", "r");
        fseek(file, -5, SEEK_END); fscanf(file, "%8s", word); stat("near.bin", &status);
        fprintf(stderr, "%s %ld %lld", word, ftell(file), status.st_size);
        DIR *folder = opendir(".");
        for (struct dirent *each; (each = readdir(folder));) fprintf(stderr, " %s", each->d_name);
        fprintf(stderr, " %d%d%d%d\\n", !!fopen("../../..{tmp_path}/secret", "r"), !!fopen("near.bin", "w"),
                !unlink("near.bin"), write(open("near.bin", O_RDWR), "x", 1) > 0);
        fopen("Near.bin", "r");
    """
    module = c(body, "#include <dirent.h>\n#include <sys/stat.h>").content
    files = {"src/main.wasm": module, "src/near.bin": bytes(70_000), "data/w.txt": "ace queen"}
    assert ask(bundles.from_upload("bot.zip", zipped(files))).output.splitlines() == [
        "queen 9 70000 main.wasm near.bin 0000",
        "The sandbox has no Near.bin. Did you mean near.bin?",
    ]


def test_its_thread_ends_with_its_match():
    before = set(threading.enumerate())
    table = play(bot(LASTING))
    [thread] = [each for each in set(threading.enumerate()) - before if each.name == "sandbox command"]
    seated.release(table.match_id)
    thread.join(30)
    assert not thread.is_alive()


@pytest.mark.parametrize("name", ["bot.wasm", "bot.js", "bot.py"])
def test_a_machine_with_no_address_space_left_does_not_blame_the_bot(name, tmp_path, python_runner):
    starter = ROOT / "examples" / f"starter_{name}"
    (tmp_path / name).write_bytes(starter.read_bytes() if starter.exists() else bot(LASTING).content)
    script = f"""if True:
        import pytest, resource
        from bots.sandbox import bundles, runner
        from tests.bots.sandbox.playing import play
        bundle = bundles.from_path({str(tmp_path / name)!r})
        usual = resource.getrlimit(resource.RLIMIT_AS)
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 3 * 2**30, usual[1]))
        with pytest.raises(runner.RunnerError, match="no room"):
            play(bundle)
        resource.setrlimit(resource.RLIMIT_AS, usual)
        assert not play(bundle).faults
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
