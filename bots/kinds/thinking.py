"""Processes for CPU-bound work, which would otherwise slow the threads that time remote bots."""

import faulthandler
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from django.conf import settings

from bots.kinds.fair_queue import Job
from bots.kinds.pools import SPARE, Pool
from bots.kinds.scheduler import Scheduler
from bots.sandbox import limits, memory
from games.web.background import release_connection, stopping

T = TypeVar("T")

HOUSE_BYTES = 192 * limits.MEGABYTE
"""The most that a house bot adds to its process, which is when it first loads numba."""
SEAT_BYTES = limits.MEMORY_BYTES + limits.UNPACKED_BYTES
"""The most that an uploaded bot adds to its process."""
_MOST_SANDBOX_SECONDS = 900

scheduler = Scheduler(lambda: settings.DATA_DIR / "memory")


class StoppingError(Exception):
    """The process is shutting down. The work is still to be done, and a sweep will find it."""


class _Processes:
    def __init__(self, niceness: int, extra_processes: int = 0) -> None:
        self._pool = Pool(niceness, lambda: settings.THINKING_PROCESSES + extra_processes)

    def stop(self) -> None:
        scheduler.stop(self._pool)

    def _add(self, job: Job) -> Future[Any]:
        if stopping.is_set():
            raise StoppingError
        scheduler.start()
        scheduler.add(self._pool, job)
        return job.future


class ProcessPool(_Processes):
    """Processes for our own code. Functions and arguments must pickle, and not need Django."""

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Queue a job. Accounts share the time; see `fair_queue.on_behalf_of`."""
        return self._add(Job(HOUSE_BYTES, partial(function, *args)))

    def run(self, function: Callable[..., T], *args: Any) -> T:
        return wait_for(self.submit(function, *args))


class Sandboxes(_Processes):
    """Processes for uploaded bots. Each match keeps to one process, where its bots stay loaded."""

    def submit(self, match: Hashable, function: Callable[..., T], *args: Any, seats: int = 1) -> Future[T]:
        """Queue a job that runs this many bots. If it leaves none loaded, `match` is None."""
        return self._add(Job(seats * SEAT_BYTES, partial(_within_the_deadline, function, *args), match))


# The pools are separate, so that a person never waits for an arena, nor an arena for a long job.
for_people = ProcessPool(niceness=0)
for_bots = ProcessPool(niceness=2)
bulk = ProcessPool(niceness=4)
spare = ProcessPool(niceness=SPARE)
# Sandboxes have pools of their own, so that a house bot never waits for a stranger's code.
sandboxes_for_people = Sandboxes(niceness=1)
sandboxes_for_bots = Sandboxes(niceness=2)
# A worker has little to do for a table of uploaded bots, so one more process can use its core.
bulk_sandboxes = Sandboxes(niceness=4, extra_processes=1)
spare_sandboxes = Sandboxes(niceness=SPARE, extra_processes=1)
# Compilers and the runner's builder start processes of their own. A small one ranks with the checks, and a
# large one with the arenas.
_small_programs, _large_programs = Pool(2, size=lambda: 0), Pool(4, size=lambda: 0)


def room_for_program(size: int, account: Hashable = None) -> AbstractContextManager[None]:
    """Wait until a program of this size fits the memory budget, and hold that memory for a `with` block."""
    scheduler.start()
    pool = _small_programs if size <= memory.for_compiler()[0] else _large_programs
    return scheduler.holding(pool, Job(size, account=account))


def wait_for(future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
    """Return the result, holding no database connection and calling `meanwhile` every half second."""
    try:
        while not stopping.is_set():
            release_connection()
            try:
                return future.result(timeout=0.5)
            except TimeoutError:
                if future.done():  # The error may have come from the job itself.
                    return future.result()
                meanwhile()
            except Exception:
                if not stopping.is_set():
                    raise
        raise StoppingError
    finally:
        future.cancel()


def stop_thinking() -> None:
    scheduler.stop()


def _within_the_deadline(function: Callable[..., T], *args: Any) -> T:
    """Run a function, and exit the process if it hangs in a way that wasmtime's own limits cannot stop."""
    faulthandler.dump_traceback_later(_MOST_SANDBOX_SECONDS, exit=True, file=2)
    try:
        return function(*args)
    finally:
        faulthandler.cancel_dump_traceback_later()
