"""Calling the turn loop and the kinds of bot, which are `async`, from ordinary code."""

from collections.abc import Coroutine
from typing import Any, TypeVar, cast

T = TypeVar("T")


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine whose `Host` waits by blocking this thread, and return its result.

    Such a coroutine never suspends, so it needs no event loop. Under `asyncio.run`, Django would refuse its
    queries, and Ctrl-C would not interrupt a bot that is thinking.
    """
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return cast("T", finished.value)
    coroutine.close()
    raise RuntimeError("A kind of bot must wait only through its host.")
