"""The result of running a bot once."""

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
    """A program is a bundle that is running in one seat of one match."""

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        """Run the bot on one observation.

        `seed` seeds its random numbers, if this call starts the program.
        """

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        """Return a traceback of where the bot was when `ask` ran out of time, or "" if that is unknown."""
