"""What comes of running a bot once."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Outcome:
    reply: str = ""
    output: str = ""
    elapsed_ms: int = 0
    fault: "FaultError | None" = None


class FaultError(Exception):
    """The bot gave no reply."""

    def __init__(self, verdict: str, detail: str, traceback: str = "") -> None:
        super().__init__(verdict, detail, traceback)
        self.verdict, self.detail, self.traceback = verdict, detail, traceback


class Program(Protocol):
    """A bundle in one seat of one match."""

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        """`seed` starts its randomness, if this call has to start the program."""

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        """After `ask` has run out of time with no traceback: one of where it was, if that can be found."""
