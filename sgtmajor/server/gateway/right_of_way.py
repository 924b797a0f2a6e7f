"""Making reads give way to moves, since all the threads of a process share one interpreter.

Beside a crowd of viewers, this more than halves the time of a typical move.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")


class RightOfWay:
    def __init__(self, patience_seconds: float = 0.03) -> None:
        """Take the longest that one `wait`, or one read in a thread, is held back however many moves come."""
        self._patience_seconds, self._moves = patience_seconds, 0
        self._clear, self._clear_on_loop = threading.Event(), asyncio.Event()
        self._clear.set()
        self._clear_on_loop.set()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Hold reads back while a move is handled. Use it only on the event loop."""
        self._moves += 1
        self._clear.clear()
        self._clear_on_loop.clear()
        try:
            yield
        finally:
            self._moves -= 1
            if not self._moves:
                self._clear.set()
                self._clear_on_loop.set()

    async def wait(self) -> None:
        if self._moves:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._clear_on_loop.wait(), self._patience_seconds)

    def run_giving_way(self, read: Callable[[], T]) -> T:
        """Run a read in this thread, pausing at each of its queries while a move is being handled."""
        patience = self._patience_seconds

        def give_way(execute: Callable[..., Any], *query: Any) -> Any:
            nonlocal patience
            result, started = execute(*query), time.monotonic()
            self._clear.wait(max(0, patience))
            patience -= time.monotonic() - started
            return result

        with connection.execute_wrapper(give_way):
            return read()
