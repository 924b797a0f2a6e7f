"""The memory that the service may use on this machine, and the share of it that a compiler gets."""

import mmap
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bots.sandbox.limits import COMPILE_MEMORY_BYTES, MEGABYTE

SETTING = "SGTMAJOR_MEMORY_MB"
LEAST_MEGABYTES = 1024
_LEAST_FOR_A_COMPILER = 256 * MEGABYTE

Room = Callable[[int], AbstractContextManager[object]]
"""A function that waits until so many bytes of the budget are free, and holds them for a `with` block."""


def any_room(size: int) -> AbstractContextManager[object]:
    return nullcontext()


class Limit(NamedTuple):
    size: int
    scope: str
    """The processes that share this limit have the same scope."""


def budget() -> int:
    """Return the bytes that all of the service's processes on this machine may use together.

    Raise ValueError if the setting is malformed.
    """
    if not (chosen := os.environ.get(SETTING)):
        return machine_limit().size
    if not chosen.isdecimal() or int(chosen) < LEAST_MEGABYTES:
        raise ValueError(f"{SETTING} must be a whole number of megabytes, {LEAST_MEGABYTES} or more.")
    return int(chosen) * MEGABYTE


@cache
def machine_limit(root: Path = Path("/")) -> Limit:
    """Return the tightest limit of this process's cgroups, or the machine's memory less an eighth."""
    size, group = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE * 7 // 8, 0
    for path in _cgroup_limits(root):
        text = _read(path)
        if text.isdecimal() and int(text) < size:
            size, group = int(text), path.parent.stat().st_ino
    return Limit(size, f"{_read(root / 'proc/sys/kernel/random/boot_id')}-{group}")


def for_compiler() -> list[int]:
    """Return the memory for each try at compiling a file.

    Most files need little, so the first try asks for little and seldom waits.
    """
    most = min(COMPILE_MEMORY_BYTES, budget() * 3 // 8)
    return sorted({min(most, max(_LEAST_FOR_A_COMPILER, budget() // 8)), most})


def resident() -> int:
    """Return the bytes that this process holds, or 0 where the system does not say. Only Linux does."""
    pages = _read(Path("/proc/self/statm")).split()
    return int(pages[1]) * mmap.PAGESIZE if pages else 0


def volunteer_to_be_killed() -> None:
    """Have Linux kill this process before the server, should memory run out. Its work is tried again."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _cgroup_limits(root: Path) -> Iterator[Path]:
    """Yield the files that may limit this process's memory, in either version of cgroups."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for each in (group, *group.parents):
            if not controllers:
                yield from (root / "sys/fs/cgroup" / each / file for file in ("memory.max", "memory.high"))
            elif "memory" in controllers.split(","):
                yield root / "sys/fs/cgroup/memory" / each / "memory.limit_in_bytes"


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
