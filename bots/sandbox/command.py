"""This module runs a bot in any language, as a WASI command that answers each line of input with a line.

A command expects to wait for its input, so each has a thread of its own. The thread stops at each answer, and
goes on only when the next decision is due.
"""

import atexit
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

import wasmtime

from bots.sandbox import limits
from bots.sandbox.engine import Meter, lock, out_of_memory, reply_too_large, while_loading
from bots.sandbox.outcomes import FaultError, Outcome
from bots.sandbox.wasi import linking
from bots.sandbox.wasi.folder import Folder
from bots.sandbox.wasi.process import Finished, Process

_MOST_IMPORTS = 100


def link(module: wasmtime.Module) -> wasmtime.InstancePre:
    """Return the module, ready to start. Raise FaultError if it is not a command that can run here."""
    exports = {each.name: each.type for each in module.exports}
    if max(len(module.imports), len(exports)) > _MOST_IMPORTS:
        raise FaultError("too_large", f"The file has more than {_MOST_IMPORTS} imports or exports.")
    linked, start = linking.link(module), exports.get("_start")
    if not isinstance(start, wasmtime.FuncType) or start.params:
        raise FaultError("crashed", "The file is not a WASI command: it exports no _start. Give it a main.")
    if not isinstance(exports.get("memory"), wasmtime.MemoryType):
        raise FaultError("crashed", "The file is not a WASI command: it exports no memory.")
    return linked


class Command:
    """A command in one seat of one match. Its thread ends when this object is discarded."""

    def __init__(self, linked: wasmtime.InstancePre | FaultError, files: dict[str, bytes], main: str) -> None:
        self._worker: _Worker | FaultError
        if isinstance(linked, FaultError):
            self._worker = linked
        else:
            self._worker = _Worker(linked, lambda: Folder(files, main))
            self._worker.start()
            weakref.finalize(self, self._worker.turns.put, None)

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        if isinstance(self._worker, FaultError):
            return Outcome(fault=self._worker)
        turn = _Turn(observation.encode() + b"\n", allowance_ms, seed)
        self._worker.turns.put(turn)
        if isinstance(result := turn.result.get(), Exception):
            raise result
        return result

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        return ""  # The fault already has the command's own stack frames.


@dataclass
class _Turn:
    line: bytes
    allowance_ms: int
    seed: int
    result: SimpleQueue[Outcome | Exception] = field(default_factory=SimpleQueue)


class _Worker(threading.Thread):
    """This worker runs the command, and starts it again whenever it ends.

    It holds the engine's lock except while waiting.
    """

    def __init__(self, linked: wasmtime.InstancePre, new_folder: Callable[[], Folder]) -> None:
        super().__init__(name="sandbox command", daemon=True)
        self.linked, self.new_folder = linked, new_folder
        self.turns: SimpleQueue[_Turn | None] = SimpleQueue()
        self.turn: _Turn | None = None
        """The decision in hand, or None once the command is no longer wanted."""
        self.loads_on_clock = False
        """This is set once the command has chosen to end, and loading then comes off its clock.

        Otherwise the command could load free of charge for every move.
        """
        self.answers_once = False
        """This is set once the command is known to make only one decision in each run."""

    def run(self) -> None:
        self.turn = self.turns.get()
        with lock:
            while self.turn:
                result: Outcome | Exception | None
                try:
                    result = _Run(self, self.turn).play()
                except Exception as error:
                    result = error
                if result:
                    self.hand_over(result)

    def hand_over(self, result: Outcome | Exception) -> None:
        """Deliver the result of this turn, and wait for the next."""
        assert self.turn
        lock.release()
        self.turn.result.put(result)
        self.turn = self.turns.get()
        lock.acquire()


class _Run:
    """One run of the command, from its start to its end."""

    def __init__(self, worker: _Worker, turn: _Turn) -> None:
        self._worker, self._turn, self._meter = worker, turn, Meter(turn.seed)
        self._process = Process(self._meter, worker.new_folder(), self._read, self._write)
        self._is_loading = not worker.loads_on_clock
        self._input, self._unfinished_line, self._last_line = turn.line, b"", b""
        self._has_read = False
        """Whether the command has begun to read this turn's observation."""
        self._input_ended = False
        self._answers = 0
        self._last_answer: Outcome | None = None

    def play(self) -> Outcome | None:
        """Answer turns until the command ends, and return the outcome of the last turn.

        Return None if a new run must answer that turn, or if there are no more turns.
        """
        Process.current, allowance_ms = self._process, self._turn.allowance_ms
        load_ms = max(limits.LOAD_MS, allowance_ms)
        try:
            with self._meter.running(load_ms if self._is_loading else allowance_ms), suppress(Finished):
                self._start()
            return (self._last_answer or self._after_exit()) if self._worker.turn else None
        except FaultError as fault:
            # The command was not written to go on after its first answer.
            if self._answers == 1 and not self._has_read:
                self._worker.answers_once = self._worker.loads_on_clock = True
                return None
            blamed = self._blame_memory(while_loading(fault, load_ms) if self._is_loading else fault)
            return self._outcome(b"", blamed.with_traceback(None))
        finally:
            self._meter.store.close()

    def _start(self) -> None:
        store = self._meter.store
        exports = self._worker.linked.instantiate(store).exports(store)
        memory, start = exports["memory"], exports["_start"]
        assert isinstance(memory, wasmtime.Memory)
        assert isinstance(start, wasmtime.Func)
        self._process.memory.exported = memory
        start(store)

    def _after_exit(self) -> Outcome | None:
        status, reply = self._process.status or 0, self._unfinished_line or self._last_line
        had_finished = self._answers > 0 and not (self._has_read and (status or reply))
        if not had_finished and not reply:
            raise FaultError("exited", f"The bot exited with status {status} and no answer.")
        self._worker.loads_on_clock = True
        self._worker.answers_once = had_finished and self._answers == 1
        return None if had_finished else self._outcome(reply)

    def _read(self, most: int) -> bytes:
        if not self._has_read:
            if self._unfinished_line:
                self._meter.write(self._unfinished_line)
            self._has_read, self._unfinished_line, self._last_line = True, b"", b""
        if self._is_loading:
            self._is_loading = False
            self._meter.grant(self._turn.allowance_ms)
        # The command is now given the end of its input, after which it can read no more.
        if most and not self._input:
            self._input_ended = True
        data, self._input = self._input[:most], self._input[most:]
        return data

    def _write(self, data: bytes) -> None:
        """Take the first line that looks like an answer as the answer, and send other lines to the log."""
        self._meter.charge(len(data))
        *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
        if max(map(len, [*lines, self._unfinished_line])) > limits.REPLY_BYTES:
            raise reply_too_large()
        for line in lines:
            is_due = self._has_read or not self._answers
            if is_due and line.lstrip().startswith(b"{") and b'"choice"' in line:
                self._answer(line)
            else:
                self._last_line = line or self._last_line
                self._meter.write(line + b"\n")

    def _answer(self, line: bytes) -> None:
        worker, outcome = self._worker, self._outcome(line)
        if worker.answers_once or self._input_ended or not self._has_read:
            self._last_answer, worker.loads_on_clock = outcome, True
            raise Finished
        worker.hand_over(outcome)
        Process.current = self._process
        self._meter.grant(worker.turn.allowance_ms if worker.turn else 0)
        if not worker.turn:
            raise Finished
        self._turn, self._has_read = worker.turn, False
        self._input += worker.turn.line
        self._answers += 1

    def _outcome(self, reply: bytes, fault: FaultError | None = None) -> Outcome:
        elapsed_ms = 0 if self._is_loading else self._meter.elapsed_ms
        return Outcome(reply.decode(errors="replace"), self._meter.take_output(), elapsed_ms, fault)

    def _blame_memory(self, fault: FaultError) -> FaultError:
        """Report a crash near the memory limit as out of memory. Nothing signals a failed allocation."""
        is_full = self._process.memory.size > limits.MEMORY_BYTES * 0.95
        return out_of_memory() if is_full and fault.verdict in ("crashed", "exited") else fault


@atexit.register
def _stop_workers() -> None:
    """End the threads before Python shuts down.

    Python would abort if it had to stop a thread inside WebAssembly.
    """
    for thread in threading.enumerate():
        if isinstance(thread, _Worker):
            thread.turns.put(None)
            thread.join()
