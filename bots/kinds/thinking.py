"""Processes for CPU-bound work, which would otherwise slow the threads that time remote bots."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from django.conf import settings

from bots.kinds.fair_queue import FairQueue
from games.web.background import release_connection, stopping

T = TypeVar("T")

_MOST_SANDBOX_SECONDS = 900
_MATCHES_REMEMBERED = 1000


class StoppingError(Exception):
    """The process is shutting down. The work is still to be done, and a sweep will find it."""


class ProcessPool:
    """A process pool that starts on first use. Functions and arguments must pickle, and not need Django."""

    def __init__(self, niceness: int, processes: int | None = None) -> None:
        self._niceness, self._processes = niceness, processes
        self._lock = threading.Lock()
        self._queue: FairQueue | None = None
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Queue a job. Accounts are served in turn; see `fair_queue.on_behalf_of`."""
        with self._lock:
            if stopping.is_set():
                raise StoppingError
            # Run one more job than there are processes, so that none stands idle between jobs.
            self._queue = self._queue or FairQueue((self._processes or settings.THINKING_PROCESSES) + 1)
        # A prefork worker may not start processes. Use a thread, so that it can still renew its lease.
        if multiprocessing.current_process().daemon:
            return self._queue.submit(lambda: function(*args))
        return self._queue.submit(lambda: self._start(function, args).result())

    def _start(self, function: Callable[..., T], args: tuple[Any, ...]) -> Future[T]:
        with self._lock:
            if stopping.is_set():
                raise StoppingError
            try:
                return self._submit(function, args)
            except BrokenProcessPool:
                self._pool = None
                return self._submit(function, args)

    def run(self, function: Callable[..., T], *args: Any) -> T:
        return wait_for(self.submit(function, *args))

    def stop(self) -> None:
        with self._lock:
            if self._pool:
                self._pool.shutdown(wait=False, cancel_futures=True)

    def _submit(self, function: Callable[..., T], args: tuple[Any, ...]) -> Future[T]:
        self._pool = self._pool or ProcessPoolExecutor(
            self._processes or settings.THINKING_PROCESSES,
            multiprocessing.get_context("spawn"),
            _set_up_process,
            (self._niceness, gc.get_threshold()),
        )
        # Block Ctrl-C in the new child, which inherits this mask. The signal reaches the whole process group,
        # but stopping is the parent's job.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pool.submit(function, *args)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Sandboxes:
    """Processes for uploaded bots. Each match keeps to one process, where its bots stay loaded."""

    def __init__(self, niceness: int, extra_processes: int = 0) -> None:
        self._niceness, self._extra_processes = niceness, extra_processes
        self._lock = threading.Lock()
        self._jobs: dict[ProcessPool, list[Future[Any]]] = {}
        self._pool_by_match: OrderedDict[object, ProcessPool] = OrderedDict()

    def submit(self, match: object, function: Callable[..., T], *args: Any) -> Future[T]:
        with self._lock:
            self._jobs = {each: [job for job in jobs if not job.done()] for each, jobs in self._jobs.items()}
            last_pool = self._pool_by_match.pop(match, None)
            pool = self._pool_by_match[match] = last_pool or self._least_busy()
            if len(self._pool_by_match) > _MATCHES_REMEMBERED:
                self._pool_by_match.popitem(last=False)
            future = pool.submit(_within_the_deadline, function, *args)
            self._jobs[pool].append(future)
            return future

    def stop(self) -> None:
        for pool in list(self._jobs):
            pool.stop()

    def _least_busy(self) -> ProcessPool:
        if all(self._jobs.values()) and len(self._jobs) < settings.THINKING_PROCESSES + self._extra_processes:
            self._jobs[ProcessPool(self._niceness, processes=1)] = []
        return min(self._jobs, key=lambda pool: len(self._jobs[pool]))


# The pools are separate, so that a person never waits for an arena, nor an arena for a long job.
for_people = ProcessPool(niceness=0)
for_bots = ProcessPool(niceness=2)
bulk = ProcessPool(niceness=4)
spare = ProcessPool(niceness=10)
# Sandboxes have pools of their own, so that a house bot never waits for a stranger's code.
sandboxes_for_people = Sandboxes(niceness=1)
sandboxes_for_bots = Sandboxes(niceness=2)
# A worker has little to do for a table of uploaded bots, so one more process can use its core.
bulk_sandboxes = Sandboxes(niceness=4, extra_processes=1)
spare_sandboxes = Sandboxes(niceness=10, extra_processes=1)


def wait_for(future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
    """Return the result, holding no database connection and calling `meanwhile` every half second."""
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
    future.cancel()
    raise StoppingError


def stop_thinking() -> None:
    for pool in (for_people, for_bots, bulk, spare):
        pool.stop()
    for sandboxes in (sandboxes_for_people, sandboxes_for_bots, bulk_sandboxes, spare_sandboxes):
        sandboxes.stop()
    for child in multiprocessing.active_children():
        child.kill()


def _within_the_deadline(function: Callable[..., T], *args: Any) -> T:
    """Run a function, and exit the process if it hangs in a way that wasmtime's own limits cannot stop."""
    faulthandler.dump_traceback_later(_MOST_SANDBOX_SECONDS, exit=True, file=2)
    try:
        return function(*args)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _set_up_process(niceness: int, gc_threshold: tuple[int, ...]) -> None:
    os.nice(niceness)
    gc.set_threshold(*gc_threshold)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
