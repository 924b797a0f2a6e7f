"""The memory that each of the service's processes on this machine holds, so that they share one budget.

Each process writes a small file of its own, and keeps it locked while it lives. There is no common lock,
which a frozen process could hold for ever. A process writes its claim first, then reads the others', and
takes the claim back if the sum is too large.
"""

import fcntl
import os
import struct
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bots.kinds.fair_queue import Rank
from bots.sandbox import memory

SILENT_SECONDS = 3
"""A process that has written nothing for this long may be frozen, so nobody waits for it."""
_FORMAT = struct.Struct("dqqqqd")


class Wish(NamedTuple):
    """A job that cannot start until so many more bytes are free."""

    shortfall: int
    rank: Rank


class _Entry(NamedTuple):
    written_at: float
    own: int
    claimed: int
    shortfall: int
    niceness: int
    seconds_used: float


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._scope = folder, memory.machine_limit().scope
        self._path = folder / f"{self._scope}.{uuid.uuid4().hex}.claim"
        self._claimed = 0
        self._wish: Wish | None = None
        self.others_wish: Wish | None = None
        """The most urgent wish of another process, when the files were last read."""
        folder.mkdir(exist_ok=True)
        draft = self._path.with_suffix(".draft")  # Under its final name, an unlocked file would be deleted.
        self._file = os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600)
        fcntl.flock(self._file, fcntl.LOCK_EX)
        draft.rename(self._path)

    def claim(self, size: int, *, even_if_alone: bool = False) -> int:
        """Claim this total for this process's children. Return 0, or the shortfall if it does not fit.

        With `even_if_alone`, the claim succeeds whenever no other process has one, since waiting cannot help.
        """
        if size <= self._claimed:
            return 0
        own = self._write(size)
        others = self._read_others()
        # An eighth is left for the servers themselves to grow into, since they do not ask first.
        room = memory.budget() * 7 // 8 - own - sum(each.own + each.claimed for each in others)
        if size <= room or (even_if_alone and not any(each.claimed for each in _awake(others))):
            self._claimed = size
            return 0
        self._write(self._claimed)
        return size - room

    def report(self, size: int, wish: Wish | None) -> None:
        """Give back all but this much, say what this process waits for, and read what the others wait for."""
        self._claimed, self._wish = size, wish
        self._write(size)
        self._read_others()

    def close(self) -> None:
        os.close(self._file)

    def _write(self, claimed: int) -> int:
        """Write this process's entry, and return the memory that the process itself holds."""
        own, (shortfall, rank) = memory.resident(), self._wish or Wish(0, Rank(0, 0))
        with suppress(OSError):  # A full disk must not stop all thinking.
            os.pwrite(self._file, _FORMAT.pack(time.monotonic(), own, claimed, shortfall, *rank), 0)
        return own

    def _read_others(self) -> list[_Entry]:
        others, paths = [], []
        with suppress(OSError):  # A process with too many open files must not stop all thinking.
            paths = list(self._folder.glob("*.claim"))
        for path in paths:
            with suppress(OSError, struct.error):  # The file may be new and empty, or just deleted.
                if path != self._path and (content := _read_if_locked(path)) and self._is_in_scope(path):
                    others.append(_Entry(*_FORMAT.unpack(content)))
        wishes = [Wish(each.shortfall, Rank(each.niceness, each.seconds_used)) for each in _awake(others)]
        self.others_wish = min(
            (wish for wish in wishes if wish.shortfall), key=lambda wish: wish.rank, default=None
        )
        return others

    def _is_in_scope(self, path: Path) -> bool:
        return path.name.partition(".")[0] == self._scope


def _awake(entries: list[_Entry]) -> Iterator[_Entry]:
    return (each for each in entries if time.monotonic() - each.written_at < SILENT_SECONDS)


def _read_if_locked(path: Path) -> bytes:
    """Return a living process's entry. Delete a dead one's."""
    with path.open("rb", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return file.read(_FORMAT.size)
    path.unlink()
    return b""
