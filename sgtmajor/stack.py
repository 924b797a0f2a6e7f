"""Room on the interpreter's stack, for code as deep as Django's.

CPython keeps frames in chunks of 16 KB, and gives a chunk back to the system as soon as it is empty. A loop
that calls across a chunk's edge maps and unmaps memory every time, which took a fifth of a page's time.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def call_with_room(function: Callable[..., T], *args: Any) -> T:
    return function(*args)


# A frame just over 256 KB gets a chunk of 512, and whatever it calls has the rest. Unused pages cost nothing.
call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=2**15)
