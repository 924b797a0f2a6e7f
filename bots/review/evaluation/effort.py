"""This module sets the review's effort: thorough where the search is compiled, and rough in plain Python."""

from collections.abc import Callable
from dataclasses import dataclass

from bots.house.engine import Engine, can_compile, compiled_engine, plain_engine
from bots.house.luck import WEIGHTS_FILE

METHOD = 1
"""Raise this with any change that alters a review's values."""


@dataclass(frozen=True)
class Effort:
    name: str
    kernel: Callable[[], Engine]
    contenders: int
    """How many of the most promising choices may be picked as the best."""
    picking: int
    """How many guesses at the hidden cards are used to pick the best choice."""
    measuring: int
    """How many further guesses are used to value every choice."""
    width: int
    """How many ways to give, return or discard cards count as sensible."""
    swaps: int
    """How many swaps of two hidden cards are tried between one guess and the next."""
    readings: int
    """For each guess that is used, this many are weighed against the play so far."""
    rough: bool = False

    @property
    def label(self) -> str:
        """Return the name stored with a review. The same record and label always give the same review."""
        return f"{self.name}-{METHOD}"

    def engine(self) -> Engine:
        """Return the engine with luck's frozen weights, so that retraining changes no review."""
        return self.kernel().with_weights(WEIGHTS_FILE)


THOROUGH = Effort(
    "thorough", compiled_engine, contenders=8, picking=100, measuring=200, width=8, swaps=24, readings=1
)
ROUGH = Effort(
    "rough", plain_engine, contenders=2, picking=10, measuring=20, width=3, swaps=12, readings=0, rough=True
)
QUICK = Effort(
    "quick", compiled_engine, contenders=3, picking=20, measuring=50, width=3, swaps=24, readings=1
)
"""A duel's estimate uses this effort, since the noise evens out over thousands of decisions."""


def best_effort() -> Effort:
    return THOROUGH if can_compile() else ROUGH
