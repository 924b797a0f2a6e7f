"""A child process that runs one job at a time. Jobs must pickle, and not need Django."""

import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Hashable
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from bots.kinds.fair_queue import Job
from bots.sandbox import limits, memory

FRESH_BYTES = 100 * limits.MEGABYTE
"""What a process holds once it has loaded our code and the runner."""

_context = multiprocessing.get_context("spawn")
_interrupted = ctypes.c_bool()


def is_interrupted() -> bool:
    """Return whether this process's job should return as soon as it can, for another's sake."""
    return _interrupted.value


class Process:
    """The parent's handle on a child, which starts with its first job."""

    def __init__(self, niceness: int) -> None:
        self.niceness = niceness
        self.resident = FRESH_BYTES
        """The memory that the child held when its last job ended."""
        self.job: Job | None = None
        self.last_account: Hashable = None
        self.idle_since = 0.0
        self.interrupted = _context.RawValue(ctypes.c_bool)
        self.was_ended = False
        self._lock = threading.Lock()
        self._child: BaseProcess | None = None

    @property
    def has_died(self) -> bool:
        return self._child is not None and not self._child.is_alive()

    def run(self, call: Callable[[], Any]) -> Any:
        """Return the call's result or raise its error. Raise BrokenProcessPool if the child dies."""
        # A prefork worker may not start processes. This thread stands in, so that it can renew its lease.
        if multiprocessing.current_process().daemon:
            return call()
        message = pickle.dumps(call)
        try:
            self._start()
            self._pipe.send_bytes(message)
            reply = self._pipe.recv_bytes()
        except (EOFError, OSError) as error:
            self._kill()
            raise BrokenProcessPool("A thinking process died during its job.") from error
        result, failure, resident = pickle.loads(reply)  # Our own child wrote it.
        self.resident = max(FRESH_BYTES, resident)
        if failure:
            raise failure
        return result

    def end(self) -> None:
        """Kill the child, and return once its memory is free."""
        self.was_ended = True
        self._kill()

    def _kill(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()
                self._child.join()

    def _start(self) -> None:
        with self._lock:
            if self.was_ended:
                raise EOFError
            if self._child:
                return
            self._pipe, theirs = _context.Pipe()
            arguments = theirs, self.interrupted, self.niceness, gc.get_threshold()
            child = _context.Process(target=_serve, args=arguments, daemon=True)
            # Block Ctrl-C in the child, which inherits this mask. The signal reaches the whole process
            # group, but stopping is the parent's job.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                child.start()
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
                theirs.close()
            self._child = child


def _serve(
    pipe: Connection, interrupted: ctypes.c_bool, niceness: int, gc_threshold: tuple[int, ...]
) -> None:
    global _interrupted
    _interrupted = interrupted
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)
    memory.volunteer_to_be_killed()
    gc.set_threshold(*gc_threshold)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send_bytes(_reply_to(pipe.recv_bytes()))
    except (EOFError, OSError):
        os._exit(0)


def _reply_to(message: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(message)(), None, memory.resident()))  # From our parent.
    except Exception as error:
        error.add_note(f"In a thinking process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error, memory.resident()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
