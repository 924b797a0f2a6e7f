"""How hard the review looks: thoroughly where the search is compiled, and roughly in plain Python."""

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
    """Guesses on which the best choice is picked."""
    measuring: int
    """Fresh guesses on which every choice is then valued."""
    width: int
    """How many ways to give, return or discard cards count as sensible."""
    swaps: int
    """Attempts to swap two hidden cards, between one guess and the next."""
    readings: int
    """How many guesses are weighed against the play so far, for each that is used."""
    rough: bool = False

    @property
    def label(self) -> str:
        """Two reviews of one record with the same label are the same."""
        return f"{self.name}-{METHOD}"

    def engine(self) -> Engine:
        """With luck's frozen weights, so that retraining the search bots changes no review."""
        return self.kernel().with_weights(WEIGHTS_FILE)


THOROUGH = Effort(
    "thorough", compiled_engine, contenders=8, picking=100, measuring=200, width=8, swaps=24, readings=1
)
ROUGH = Effort(
    "rough", plain_engine, contenders=2, picking=10, measuring=20, width=3, swaps=12, readings=0, rough=True
)


def best_effort() -> Effort:
    return THOROUGH if can_compile() else ROUGH
