"""A job queue that serves accounts in turn, so that one account's backlog does not delay the others."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_account: ContextVar[Hashable] = ContextVar("account", default=None)


@contextmanager
def on_behalf_of(account: Hashable) -> Iterator[None]:
    token = _account.set(account)
    try:
        yield
    finally:
        _account.reset(token)


class FairQueue:
    def __init__(self, at_once: int) -> None:
        self._threads = ThreadPoolExecutor(at_once, "fair-queue")
        self._lock = threading.Lock()
        self._lines: dict[Hashable, deque[tuple[Callable[[], Any], Future[Any]]]] = {}

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._lines.setdefault(_account.get(), deque()).append((job, future))
        self._threads.submit(self._run_next)
        return future

    def _run_next(self) -> None:
        with self._lock:
            account = next(iter(self._lines))
            line = self._lines.pop(account)
            job, future = line.popleft()
            if line:
                self._lines[account] = line  # The account goes to the back of the queue.
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
