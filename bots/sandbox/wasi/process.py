"""One running program, and the WASI functions that it can call."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from typing import ClassVar

import wasmtime

from bots.sandbox import limits
from bots.sandbox.engine import Meter
from bots.sandbox.near_match import near_match
from bots.sandbox.outcomes import FaultError
from bots.sandbox.wasi import folder as wasi
from bots.sandbox.wasi.folder import Folder, WasiError

_STDIN, _STDOUT, _STDERR = _STREAMS = range(3)
_READ_AND_WRITE, _ALL_RIGHTS = 1 << 1 | 1 << 6, (1 << 30) - 1
_CREATE_OR_TRUNCATE, _MUST_BE_FOLDER = 1 | 8, 2
_CLOCK_EVENT, _ABSOLUTE_TIME = 0, 1
_MOST_BUFFERS, _PATH_BYTES = 16, 1024


class Finished(Exception):  # noqa: N818
    """The program has exited, or is no longer wanted."""


class Memory:
    """A program's memory, in which every address is checked."""

    def __init__(self, store: wasmtime.Store) -> None:
        self._store = store
        self.exported: wasmtime.Memory | None = None
        self._known_size = 0

    @property
    def size(self) -> int:
        return self.exported.data_len(self._store) if self.exported else 0

    def get(self, start: int, length: int) -> bytes:
        return ctypes.string_at(self._address(start, length), length) if length else b""

    def put(self, start: int, data: bytes) -> None:
        if data:
            ctypes.memmove(self._address(start, len(data)), data, len(data))

    def put_number(self, start: int, number: int, size: int = 4) -> None:
        self.put(start, number.to_bytes(size, "little"))

    def _address(self, start: int, length: int) -> int:
        if start + length > self._known_size:  # Memory never shrinks.
            self._known_size = self.size
        if self.exported is None or not 0 <= start <= start + length <= self._known_size:
            raise FaultError("crashed", "The bot passed WASI an address outside its memory.")
        return ctypes.addressof(self.exported.data_ptr(self._store).contents) + start


class Process:
    """Each public method is the WASI function of that name, and fails by raising WasiError."""

    current: ClassVar["Process"]

    def __init__(
        self, meter: Meter, folder: Folder, read: Callable[[int], bytes], write: Callable[[bytes], None]
    ) -> None:
        """Take the functions behind standard input and standard output. Standard error is the log."""
        self.meter, self.memory = meter, Memory(meter.store)
        self._folder, self._read, self._write = folder, read, write
        self.status: int | None = None

    def fd_read(self, descriptor: int, buffers: int, count: int, result: int) -> None:
        if descriptor == _STDIN:
            self._fill(buffers, count, result, self._read)
        else:
            opened = self._folder.opened(descriptor)
            opened.position += self._read_file(descriptor, buffers, count, opened.position, result)

    def fd_pread(self, descriptor: int, buffers: int, count: int, offset: int, result: int) -> None:
        self._read_file(descriptor, buffers, count, offset, result)

    def fd_write(self, descriptor: int, buffers: int, count: int, result: int) -> None:
        if descriptor not in (_STDOUT, _STDERR):
            raise WasiError(wasi.BAD_DESCRIPTOR)
        pieces = self._buffers(buffers, count)
        data = b"".join(self.memory.get(start, min(size, limits.OUTPUT_BYTES + 1)) for start, size in pieces)
        self.memory.put_number(result, len(data))
        (self.meter.write if descriptor == _STDERR else self._write)(data)

    def fd_pwrite(self, descriptor: int, buffers: int, count: int, offset: int, result: int) -> None:
        raise WasiError(wasi.NOT_SEEKABLE if descriptor in _STREAMS else wasi.BAD_DESCRIPTOR)

    def fd_seek(self, descriptor: int, offset: int, whence: int, result: int) -> None:
        opened = self._folder.opened(descriptor)
        origins = 0, opened.position, len(self._folder.content(descriptor))
        if whence >= len(origins) or (position := origins[whence] + ctypes.c_int32(offset).value) < 0:
            raise WasiError(wasi.INVALID)
        opened.position = position
        self.memory.put_number(result, position, 8)

    def fd_tell(self, descriptor: int, result: int) -> None:
        self.memory.put_number(result, self._folder.opened(descriptor).position, 8)

    def fd_close(self, descriptor: int) -> None:
        self._folder.close(descriptor)

    def fd_fdstat_get(self, descriptor: int, result: int) -> None:
        """Report each stream as a terminal, so that the C library sends a line as soon as it is complete."""
        if descriptor in _STREAMS:
            fields = wasi.TERMINAL, _READ_AND_WRITE, 0
        else:
            fields = self._folder.kind(self._folder.opened(descriptor).path), _ALL_RIGHTS, _ALL_RIGHTS
        self.memory.put(result, struct.pack("<B7xQQ", *fields))

    def fd_filestat_get(self, descriptor: int, result: int) -> None:
        if descriptor in _STREAMS:
            self.memory.put(result, struct.pack("<16xB47x", wasi.TERMINAL))
        else:
            self.memory.put(result, self._folder.status(self._folder.opened(descriptor).path))

    def fd_prestat_get(self, descriptor: int, result: int) -> None:
        if descriptor != wasi.HOME:
            raise WasiError(wasi.BAD_DESCRIPTOR)
        self.memory.put(result, struct.pack("<4xI", len(b"/")))

    def fd_prestat_dir_name(self, descriptor: int, name: int, length: int) -> None:
        self.memory.put(name, b"/"[:length])

    def fd_readdir(self, descriptor: int, buffer: int, length: int, start: int, result: int) -> None:
        listing = self._folder.listing(descriptor, start)
        self.meter.charge(len(listing))
        self.memory.put(buffer, listing[:length])
        self.memory.put_number(result, min(length, len(listing)))

    def path_filestat_get(self, descriptor: int, flags: int, name: int, length: int, result: int) -> None:
        self.memory.put(result, self._folder.status(self._find(descriptor, name, length)))

    def path_open(
        self,
        descriptor: int,
        lookup_flags: int,
        name: int,
        length: int,
        open_flags: int,
        rights: int,
        inherited_rights: int,
        flags: int,
        result: int,
    ) -> None:
        if open_flags & _CREATE_OR_TRUNCATE:
            raise WasiError(wasi.READ_ONLY)
        path = self._find(descriptor, name, length)
        if open_flags & _MUST_BE_FOLDER and self._folder.kind(path) != wasi.FOLDER:
            raise WasiError(wasi.NOT_A_FOLDER)
        self.memory.put_number(result, self._folder.open(path))

    def clock_time_get(self, clock: int, precision: int, result: int) -> None:
        self.memory.put_number(result, self._now(clock), 8)

    def clock_res_get(self, clock: int, result: int) -> None:
        self.memory.put_number(result, 1, 8)

    def poll_oneoff(self, subscriptions: int, events: int, count: int, result: int) -> None:
        """Report the streams as ready at once. A wait for only a clock is charged as thinking time."""
        if not 0 < count <= _MOST_BUFFERS:
            raise WasiError(wasi.INVALID)
        waits = []
        wanted = self.memory.get(subscriptions, 48 * count)
        for tag, kind, clock, timeout, flags in struct.iter_unpack("<QB7xI4xQ8xH6x", wanted):
            start = self._now(clock) if flags & _ABSOLUTE_TIME else 0
            waits.append((max(0, timeout - start) if kind == _CLOCK_EVENT else 0, tag, kind))
        shortest = min(waits)[0]
        self.meter.sleep(shortest)
        ready = [struct.pack("<Q2xB21x", tag, kind) for wait, tag, kind in waits if wait == shortest]
        self.memory.put(events, b"".join(ready))
        self.memory.put_number(result, len(ready))

    def random_get(self, start: int, length: int) -> None:
        self.memory.put(start, self.meter.random_bytes(length))

    def args_sizes_get(self, count: int, size: int) -> None:
        self.memory.put_number(count, 1)
        self.memory.put_number(size, len(b"bot\0"))

    def args_get(self, pointers: int, text: int) -> None:
        self.memory.put_number(pointers, text)
        self.memory.put(text, b"bot\0")

    def environ_sizes_get(self, count: int, size: int) -> None:
        self.memory.put_number(count, 0)
        self.memory.put_number(size, 0)

    def environ_get(self, pointers: int, text: int) -> None:
        """Do nothing, since there is no environment to copy."""

    def sched_yield(self) -> None:
        """Do nothing, since there is no other thread to yield to."""

    def proc_exit(self, status: int) -> None:
        self.status = status
        raise Finished

    def _now(self, clock: int) -> int:
        return self.meter.monotonic_ns() if clock else self.meter.wall_ns()

    def _find(self, descriptor: int, start: int, length: int) -> str:
        name = self.memory.get(start, min(length, _PATH_BYTES)).decode(errors="replace")
        if path := self._folder.find(descriptor, name):
            return path
        if near := near_match(name, self._folder.files, self._folder.home):
            self.meter.write(f"The sandbox has no {name}.{near}\n".encode())
        raise WasiError(wasi.NOT_FOUND)

    def _read_file(self, descriptor: int, buffers: int, count: int, offset: int, result: int) -> int:
        content = self._folder.content(descriptor)
        size = self._fill(buffers, count, result, lambda most: content[offset : offset + most])
        self.meter.charge(size)
        return size

    def _fill(self, buffers: int, count: int, result: int, read: Callable[[int], bytes]) -> int:
        """Spread one read over the program's buffers, and return how many bytes it gave."""
        pieces = list(self._buffers(buffers, count))
        data, done = read(sum(length for _, length in pieces)), 0
        for start, length in pieces:
            self.memory.put(start, data[done : done + length])
            done += length
        self.memory.put_number(result, len(data))
        return len(data)

    def _buffers(self, start: int, count: int) -> Iterator[tuple[int, int]]:
        return struct.iter_unpack("<II", self.memory.get(start, 8 * min(count, _MOST_BUFFERS)))
