"""The part of WASI preview 1 that a command can call: three streams, a clock and random numbers."""

import struct
from collections.abc import Callable, Iterator
from typing import ClassVar

import wasmtime

from bots.sandbox import limits
from bots.sandbox.engine import Meter
from bots.sandbox.outcomes import FaultError

MODULE = "wasi_snapshot_preview1"

_SUCCESS, _BAD_DESCRIPTOR, _NOT_SUPPORTED, _NOT_SEEKABLE = 0, 8, 58, 70
_STDIN, _STDOUT, _STDERR = _STREAMS = range(3)
_CHARACTER_DEVICE, _READ_AND_WRITE = 2, 1 << 1 | 1 << 6
_MOST_BUFFERS = 16


class Finished(Exception):  # noqa: N818
    """The command has answered, or has exited."""


class Process:
    """One run of a command. Its methods are WASI's functions, and return WASI's error numbers."""

    current: ClassVar["Process"]

    def __init__(self, meter: Meter, line: bytes) -> None:
        self.meter, self._input = meter, line
        self.memory: wasmtime.Memory | None = None
        self.reply = b""
        self.status: int | None = None

    def fd_read(self, descriptor: int, buffers: int, count: int, result: int) -> int:
        if descriptor != _STDIN:
            return _BAD_DESCRIPTOR
        size = 0
        for start, length in self._buffers(buffers, count):
            piece, self._input = self._input[:length], self._input[length:]
            self._put(start, piece)
            size += len(piece)
        return self._put(result, struct.pack("<I", size))

    def fd_write(self, descriptor: int, buffers: int, count: int, result: int) -> int:
        if descriptor not in (_STDOUT, _STDERR):
            return _BAD_DESCRIPTOR
        pieces = self._buffers(buffers, count)
        data = b"".join(self._get(start, min(length, limits.OUTPUT_BYTES + 1)) for start, length in pieces)
        if descriptor == _STDERR:
            self.meter.write(data)
        else:
            self.meter.charge(len(data))
            self.reply, answered, _ = (self.reply + data).partition(b"\n")
            if len(self.reply) > limits.REPLY_BYTES:
                raise FaultError("too_large", f"The reply is over {limits.REPLY_BYTES // 1024} KB.")
            if answered:
                raise Finished
        return self._put(result, struct.pack("<I", len(data)))

    def fd_fdstat_get(self, descriptor: int, result: int) -> int:
        """Report each stream as a terminal, so that the C library sends a line as soon as it is complete."""
        if descriptor not in _STREAMS:
            return _BAD_DESCRIPTOR
        return self._put(result, struct.pack("<BxH4xQQ", _CHARACTER_DEVICE, 0, _READ_AND_WRITE, 0))

    def clock_time_get(self, clock: int, precision: int, result: int) -> int:
        return self._put(
            result, struct.pack("<Q", self.meter.monotonic_ns() if clock else self.meter.wall_ns())
        )

    def clock_res_get(self, clock: int, result: int) -> int:
        return self._put(result, struct.pack("<Q", 1))

    def random_get(self, start: int, length: int) -> int:
        return self._put(start, self.meter.random_bytes(length))

    def args_sizes_get(self, count: int, size: int) -> int:
        self._put(count, struct.pack("<I", 1))
        return self._put(size, struct.pack("<I", 4))

    def args_get(self, pointers: int, text: int) -> int:
        self._put(pointers, struct.pack("<I", text))
        return self._put(text, b"bot\0")

    def environ_sizes_get(self, count: int, size: int) -> int:
        self._put(count, bytes(4))
        return self._put(size, bytes(4))

    def proc_exit(self, status: int) -> int:
        self.status = status
        raise Finished

    def poll_oneoff(self, subscriptions: int, events: int, count: int, result: int) -> int:
        raise FaultError("blocked", "A bot cannot sleep in the sandbox.")

    def _buffers(self, start: int, count: int) -> Iterator[tuple[int, int]]:
        return struct.iter_unpack("<II", self._get(start, 8 * min(count, _MOST_BUFFERS)))

    def _get(self, start: int, length: int) -> bytes:
        memory = self._memory_to(start + length)
        return bytes(memory.read(self.meter.store, start, start + length)) if length else b""

    def _put(self, start: int, data: bytes) -> int:
        if data:
            self._memory_to(start + len(data)).write(self.meter.store, bytearray(data), start)
        return _SUCCESS

    def _memory_to(self, end: int) -> wasmtime.Memory:
        if self.memory is None or end > self.memory.data_len(self.meter.store):
            raise FaultError("crashed", "The bot passed WASI an address outside its memory.")
        return self.memory


_FIXED_RESULTS = {
    "environ_get": _SUCCESS,
    "sched_yield": _SUCCESS,
    "fd_close": _SUCCESS,
    "fd_seek": _NOT_SEEKABLE,
    "fd_prestat_get": _BAD_DESCRIPTOR,  # There are no directories.
}
_METHODS = {name: method for name, method in vars(Process).items() if callable(method) and name[0] != "_"}


def function_for(name: str, signature: wasmtime.FuncType) -> Callable[..., int | None] | None:
    """Return the function for an import of this name, or None if the signature cannot be WASI's."""
    method, has_result = _METHODS.get(name), bool(signature.results)
    types = [str(each) for each in (*signature.params, *signature.results)]
    if not set(types) <= {"i32", "i64"} or len(signature.results) > 1 or len(types) > 10:
        return None
    if method and method.__code__.co_argcount != 1 + len(signature.params):
        return None

    def call(*arguments: int) -> int | None:
        Process.current.meter.charge()
        if name.startswith("sock_"):
            raise FaultError("blocked", "The sandbox has no network.")
        if method:
            result = method(Process.current, *(argument & 0xFFFFFFFF for argument in arguments))
        else:
            result = _FIXED_RESULTS.get(name, _NOT_SUPPORTED)
        return result if has_result else None

    return call
