"""Compiles the kernel with numba, leaving its functions as they are for plain Python."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload_method, register_jitable

from bots.house.kernel import bits, guessing, policy, pulling, rollouts, steps, table, worth
from bots.house.kernel.table import Ints

_KERNEL = (table, bits, policy, worth, pulling, steps, guessing, rollouts)
# The kernel allocates nothing, so it can do without reference counts on arrays, which are atomic and slow.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def ints(values: Iterable[int], dtype: str = "int64") -> Ints:
    return cast("Ints", np.fromiter(values, dtype))


def compile_entry(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a kernel function so that its first call compiles it, or loads it from numba's cache."""
    source = hashlib.sha256(b"".join(Path(inspect.getfile(module)).read_bytes() for module in _KERNEL))
    digest = source.hexdigest()

    def entry(*arguments: Any) -> Any:
        # Numba's cache notices changes only to this file and to the closure. Naming the digest here puts it
        # in the closure, so a changed kernel is compiled again.
        _ = digest
        return function(*arguments)

    entry.__qualname__ = function.__name__
    try:
        return cast("Callable[..., Any]", numba.njit(entry, cache=True, nogil=True))
    except RuntimeError:  # There is no folder that the cache can be written to.
        return cast("Callable[..., Any]", numba.njit(entry, nogil=True))


def _count_ones(_context: Any, _value: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


def _count_leading_zeros(_context: Any, _value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.ctlz(values[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


def _teach_numba() -> None:
    ones: Any = intrinsic(_count_ones)
    zeros: Any = intrinsic(_count_leading_zeros)
    overload_method(numba.types.Integer, "bit_count")(lambda value: lambda value: ones(value))
    overload_method(numba.types.Integer, "bit_length")(lambda value: lambda value: 64 - zeros(value))
    for module in _KERNEL:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**_OPTIONS)(function)


_teach_numba()
