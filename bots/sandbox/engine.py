"""The one wasmtime engine of a process, and the meter on each program that it runs."""

import random
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import ClassVar

import wasmtime

from bots.sandbox import limits
from bots.sandbox.outcomes import FaultError
from bots.sandbox.runner import RunnerError

_EPOCH_NS = 946_684_800 * 10**9
"""A bot's calendar starts on 1 January 2000."""
_NO_ROOM = re.compile(r"mmap failed|os error 12\b")
"""What wasmtime says when the host cannot reserve an instance's address space."""
_TICK_SECONDS = 0.25
_BACKSTOP_SECONDS, _BACKSTOP_FACTOR = 5, 10

lock = threading.RLock()
"""Hold this for all use of wasmtime, whose Python bindings keep their state in globals."""


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.consume_fuel = config.epoch_interruption = True
    config.cranelift_nan_canonicalization = config.wasm_relaxed_simd_deterministic = True
    config.wasm_threads = config.wasm_memory64 = config.wasm_gc = False
    config.parallel_compilation = False
    config.max_wasm_stack = limits.MEGABYTE
    return wasmtime.Engine(config)


@cache
def shared_engine() -> wasmtime.Engine:
    engine = new_engine()
    threading.Thread(target=_tick, args=[engine], name="sandbox backstop", daemon=True).start()
    return engine


def _tick(engine: wasmtime.Engine) -> None:
    """Advance wasmtime's timer, which stops work that is slow but uses little fuel.

    It counts processor time only.
    """
    last = time.process_time()
    while True:
        time.sleep(_TICK_SECONDS)
        if time.process_time() - last >= _TICK_SECONDS:
            last = time.process_time()
            engine.increment_epoch()


class Meter:
    """A meter holds one running program's fuel, its clock, its random numbers and its printed output."""

    current: ClassVar["Meter"]
    """The meter of the program that is running, for the functions that it imports."""

    def __init__(self, seed: int) -> None:
        self.store = wasmtime.Store(shared_engine())
        self.store.set_limits(limits.MEMORY_BYTES, table_elements=1_000_000, tables=8, memories=1)
        self.store.set_fuel(0)
        self._random = random.Random(seed)
        self._granted = self._spent_before = 0
        self._printed = bytearray()

    @contextmanager
    def running(self, allowance_ms: int, *, with_frames: bool = True) -> Iterator[None]:
        """Give the program fuel for `allowance_ms`, and turn any WebAssembly trap into a FaultError.

        Leave out the trap's frames when they are an interpreter's, and would mean nothing to the author.
        """
        self.grant(allowance_ms)
        try:
            yield
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            if _NO_ROOM.search(str(error)) and "wasm backtrace" not in str(error):
                raise RunnerError(f"This machine has no room to start a bot: {error}") from None
            fault = self._fault_of(str(error))
            raise FaultError(fault.verdict, fault.detail, fault.traceback if with_frames else "") from None
        finally:
            del Meter.current

    def grant(self, allowance_ms: int) -> None:
        """Make this the running program, and replace its fuel with enough for `allowance_ms`."""
        self._spent_before += self._spent()
        self._granted = allowance_ms * limits.FUEL_PER_MS
        self.store.set_fuel(self._granted)
        backstop = _BACKSTOP_SECONDS + _BACKSTOP_FACTOR * allowance_ms / 1000
        self.store.set_epoch_deadline(round(backstop / _TICK_SECONDS))
        Meter.current = self

    @property
    def elapsed_ms(self) -> int:
        return -(-self._spent() // limits.FUEL_PER_MS)

    def charge(self, size: int = 0) -> None:
        """Charge fuel for a call to the host that moves `size` bytes."""
        left = self.store.get_fuel() - limits.FUEL_PER_HOST_CALL - size * limits.FUEL_PER_HOST_BYTE
        self.store.set_fuel(max(0, left))
        if left < 0:
            raise self._out_of_time()

    def sleep(self, nanoseconds: int) -> None:
        """Move the program's clock on at once, and charge it for the time."""
        cost = nanoseconds * limits.FUEL_PER_MS // 1_000_000
        if cost > self._granted:
            raise FaultError("blocked", "A bot cannot sleep for longer than it may think.")
        left = self.store.get_fuel() - cost
        self.store.set_fuel(max(0, left))
        if left < 0:
            raise self._out_of_time()

    def monotonic_ns(self) -> int:
        self.charge()
        return (self._spent_before + self._spent()) * 1_000_000 // limits.FUEL_PER_MS

    def wall_ns(self) -> int:
        return _EPOCH_NS + self.monotonic_ns()

    def random_bytes(self, count: int) -> bytes:
        self.charge(count * 1000)  # The bindings hand over random bytes one at a time.
        return self._random.randbytes(count)

    def write(self, data: bytes) -> None:
        self.charge(len(data))
        self._printed += data[: limits.OUTPUT_BYTES + 1]
        if len(self._printed) > limits.OUTPUT_BYTES:
            detail = f"The bot printed more than {limits.OUTPUT_BYTES // 1024} KB in one move."
            raise FaultError("too_large", detail)

    def take_output(self) -> str:
        """Return and clear what the program has printed. If it is too long, the middle is left out."""
        text, half = self._printed.decode(errors="replace"), limits.OUTPUT_KEPT // 2
        self._printed.clear()
        return text if len(text) <= limits.OUTPUT_KEPT else f"{text[: half - 3]}\n…\n{text[-half:]}"

    def _spent(self) -> int:
        return self._granted - self.store.get_fuel()

    def _out_of_time(self) -> FaultError:
        return FaultError(
            "timeout", f"The bot thought for all of its {self._granted // limits.FUEL_PER_MS} ms."
        )

    def _fault_of(self, message: str) -> FaultError:
        stack, _, cause = message.rpartition("Caused by:")
        cause = cause.strip().splitlines()[-1].rpartition("wasm trap: ")[2].strip()
        frames = "\n".join(re.findall(r"^ +\d+: .*", stack, re.MULTILINE)[:20])
        if cause.endswith("interrupt"):
            self.store.set_fuel(0)
        if not self.store.get_fuel():
            return FaultError("timeout", self._out_of_time().detail, frames)
        if cause.endswith("call stack exhausted"):
            return FaultError("crashed", "The bot recursed too deeply.", frames)
        if cause == "out of bounds memory access":
            cause += ", from a bad pointer or from recursing too deeply"
        if "exceeds memory limits" in cause:
            return out_of_memory()
        return FaultError("crashed", f"The bot crashed: {cause}.", frames)


def while_loading(fault: FaultError, allowance_ms: int) -> FaultError:
    slow = f"The bot took more than {allowance_ms} ms to load."
    return FaultError(fault.verdict, slow if fault.verdict == "timeout" else fault.detail, fault.traceback)


def reply_too_large() -> FaultError:
    return FaultError("too_large", f"The reply is over {limits.REPLY_BYTES // 1024} KB.")


def out_of_memory() -> FaultError:
    return FaultError(
        "out_of_memory", f"The bot needs more than {limits.MEMORY_BYTES // limits.MEGABYTE} MB."
    )
