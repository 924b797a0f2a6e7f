"""The kernel with its weights, ready to run either plain or compiled."""

import gzip
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from bots.strategies.kernel import rollouts
from bots.strategies.kernel.policy import RATINGS_SIZE
from bots.strategies.kernel.table import DICE_MODULUS, TABLE_SIZE, Ints, Tools

WEIGHTS_FILE = Path(__file__).with_name("weights.gz")
"""Little-endian 16-bit integers. Stored luck rests on them, so they are frozen: a test pins them."""


@dataclass(frozen=True)
class Engine:
    weights: Ints
    ints: Callable[[Iterable[int]], Ints]
    """Makes the kind of sequence that this engine's functions take."""
    try_choices: Callable[..., None]
    replay: Callable[..., None]

    def tools(self, seed: int) -> Tools:
        dice = self.ints([1 + seed % (DICE_MODULUS - 1)])
        return Tools(self.weights, dice, self.ints([0] * RATINGS_SIZE), self.ints([0] * TABLE_SIZE))


@cache
def plain_engine() -> Engine:
    packed = gzip.decompress(WEIGHTS_FILE.read_bytes())
    weights = list(struct.unpack(f"<{len(packed) // 2}h", packed))
    return Engine(weights, list, rollouts.try_choices, rollouts.replay)


@cache
def compiled_engine() -> Engine:
    from bots.strategies import compiler  # numba is optional, and slow to import.

    return Engine(
        compiler.ints(plain_engine().weights, "int16"),
        compiler.ints,
        compiler.compile_entry(rollouts.try_choices),
        compiler.compile_entry(rollouts.replay),
    )


def can_compile() -> bool:
    return find_spec("numba") is not None
