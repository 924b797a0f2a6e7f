"""Plain blocking code, run on the event loop as a greenlet.

A table that waits for bots then costs no switch of threads for each call, and its loop stays free of `async`.
"""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")


class _Passenger(greenlet):
    """Hands each future that it waits for to the coroutine that carries it."""


async def carry(function: Callable[[], T]) -> T:
    passenger = _Passenger(function)
    passenger.gr_context = contextvars.copy_context()
    handed: Any = passenger.switch()
    while not passenger.dead:
        try:
            result = await handed
        except BaseException as error:
            handed = passenger.throw(error)
        else:
            handed = passenger.switch(result)
    return handed  # type: ignore[no-any-return]


def is_carried() -> bool:
    return isinstance(getcurrent(), _Passenger)


def wait(future: Future[T]) -> T:
    """From carried code, let the loop run until the future is done."""
    carrier: Any = getcurrent().parent
    return carrier.switch(asyncio.wrap_future(future))  # type: ignore[no-any-return]
