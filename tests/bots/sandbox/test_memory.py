"""Reading the memory budget, and compiling within it."""

import os
from contextlib import contextmanager

import pytest

from bots.sandbox import bundles, compiled, memory
from bots.sandbox.limits import MEGABYTE
from bots.sandbox.outcomes import FaultError
from tests.support.uploading import one_huge_function

MACHINE = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 7 // 8


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("", {}, MACHINE),
        ("0::/", {"memory.max": "max"}, MACHINE),
        ("0::/", {"memory.max": "3000"}, 3000),
        ("0::/a/b", {"a/b/memory.max": "5000", "a/memory.max": "4000", "c/memory.max": "1"}, 4000),
        ("0::/a", {"a/memory.max": "5000", "a/memory.high": "4500"}, 4500),
        ("5:cpu:/c\n4:memory:/a", {"memory/a/memory.limit_in_bytes": "2000"}, 2000),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": "1000"}, 1000),
        ("4:memory:/", {"memory/memory.limit_in_bytes": "9223372036854771712"}, MACHINE),
    ],
)
def test_the_tightest_cgroup_or_the_machine_sets_the_limit(tmp_path, groups, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": groups}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.machine_limit(tmp_path).size == expected


@pytest.mark.parametrize(("megabytes", "tries"), [(1024, [256, 384]), (2048, [256, 768]), (32768, [2048])])
def test_the_setting_overrules_the_machine_and_sizes_the_compiler(monkeypatch, megabytes, tries):
    monkeypatch.setenv(memory.SETTING, str(megabytes))
    assert memory.budget() == megabytes * MEGABYTE
    assert [size // MEGABYTE for size in memory.for_compiler()] == tries


@pytest.mark.parametrize("text", ["2GB", "2", "-4096"])
def test_a_bad_setting_says_what_is_wanted(monkeypatch, text):
    monkeypatch.setenv(memory.SETTING, text)
    with pytest.raises(ValueError, match="SGTMAJOR_MEMORY_MB must be a whole number of megabytes, 1024"):
        memory.budget()


@pytest.mark.slow
def test_a_file_gets_more_room_only_if_it_needs_it_and_is_refused_past_the_most(monkeypatch, tmp_path):
    monkeypatch.setenv("SGTMAJOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv(memory.SETTING, "1024")
    monkeypatch.setenv("RUST_BACKTRACE", "1")
    held = []

    @contextmanager
    def room(size):
        held.append(size // MEGABYTE)
        yield

    assert compiled.native_code(bundles.from_upload("bot.wasm", one_huge_function(100)), room)
    assert held == [256]
    with pytest.raises(FaultError, match="more than the 384 MB of memory") as refused:
        compiled.native_code(bundles.from_upload("bot.wasm", one_huge_function(3_000_000)), room)
    assert (refused.value.verdict, held) == ("too_large", [256, 256, 384])
