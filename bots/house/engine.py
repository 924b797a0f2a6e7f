"""The kernel with its weights, ready to run either plain or compiled."""

import gzip
import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from bots.house.kernel import rollouts
from bots.house.kernel.policy import RATINGS_SIZE
from bots.house.kernel.table import DICE_MODULUS, TABLE_SIZE, Ints, Tools

WEIGHTS_FILE = Path(__file__).with_name("weights.gz")
"""What the search bots have learned. Luck has a file of its own, so this one may be retrained."""


@dataclass(frozen=True)
class Engine:
    weights: Ints
    ints: Callable[[Iterable[int]], Ints]
    """The function that builds the type of sequence that this engine's functions take."""
    try_choices: Callable[..., None]
    replay: Callable[..., None]
    score_choices: Callable[..., None] = rollouts.score_choices

    def with_weights(self, file: Path) -> Self:
        return replace(self, weights=_read_weights(file, compiled=self.ints is not list))

    def tools(self, seed: int, payoffs: Sequence[int] = ()) -> Tools:
        dice = self.ints([1 + seed % (DICE_MODULUS - 1)])
        ratings, spare = self.ints([0] * RATINGS_SIZE), self.ints([0] * TABLE_SIZE)
        return Tools(self.weights, dice, ratings, spare, self.ints(payoffs))


@cache
def _read_weights(file: Path, *, compiled: bool) -> Ints:
    """Read a gzipped file of little-endian 16-bit integers."""
    packed = gzip.decompress(file.read_bytes())
    weights = struct.unpack(f"<{len(packed) // 2}h", packed)
    if not compiled:
        return list(weights)
    from bots.house import compiler  # numba is optional, and slow to import.

    return compiler.ints(weights, "int16")


@cache
def plain_engine() -> Engine:
    return Engine(_read_weights(WEIGHTS_FILE, compiled=False), list, rollouts.try_choices, rollouts.replay)


@cache
def compiled_engine() -> Engine:
    from bots.house import compiler  # numba is optional, and slow to import.

    return Engine(
        _read_weights(WEIGHTS_FILE, compiled=True),
        compiler.ints,
        compiler.compile_entry(rollouts.try_choices),
        compiler.compile_entry(rollouts.replay),
        compiler.compile_entry(rollouts.score_choices),
    )


def can_compile() -> bool:
    return find_spec("numba") is not None
