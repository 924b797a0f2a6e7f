"""Python and JavaScript bots share this interpreter, which is loaded once and called for each decision."""

import json
from abc import ABC, abstractmethod
from contextlib import suppress

from bots.sandbox import limits
from bots.sandbox.bundles import Bundle
from bots.sandbox.engine import Meter, lock, reply_too_large, while_loading
from bots.sandbox.outcomes import FaultError, Outcome

_GUEST_VERDICTS = ("crashed", "exited", "out_of_memory", "blocked", "garbled")


class Interpreter(ABC):
    """A bot that keeps its variables between moves, unless it is stopped in the middle of one."""

    def __init__(self, bundle: Bundle) -> None:
        self._files, self._main = bundle.files(), bundle.main
        self._meter: Meter | None = None
        self._has_loaded = False

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        with lock:
            meter = self._meter or Meter(seed)
            if self._meter is None:
                try:
                    checked_reply(self._load(meter, None))
                except FaultError as fault:
                    return Outcome(output=meter.take_output(), fault=while_loading(fault, limits.LOAD_MS))
                self._has_loaded = True
            try:
                self._meter = None
                reply = self._choose(meter, observation, allowance_ms, None)
                self._meter = meter
                return Outcome(checked_reply(reply), meter.take_output(), meter.elapsed_ms)
            except FaultError as fault:
                if fault.verdict == "out_of_memory":
                    self._meter = None
                return Outcome("", meter.take_output(), meter.elapsed_ms, fault.with_traceback(None))

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        """Run the move again, stop it halfway through its allowance, and return the traceback."""
        with lock:
            meter = Meter(seed)
            try:
                checked_reply(self._load(meter, None if self._has_loaded else limits.LOAD_MS / 2))
                checked_reply(self._choose(meter, observation, allowance_ms, allowance_ms / 2))
            except FaultError as fault:
                return fault.traceback
            return ""

    @abstractmethod
    def _load(self, meter: Meter, stop_ms: float | None) -> str:
        """Start the interpreter, load the main file, and return "" or a failure.

        After `stop_ms`, raise an error inside the bot, so that the failure shows where it was.
        """

    @abstractmethod
    def _choose(self, meter: Meter, observation: str, allowance_ms: int, stop_ms: float | None) -> str:
        """Return the bot's JSON, or a failure: "!" and then JSON with a verdict, a detail and a traceback."""


def checked_reply(reply: str) -> str:
    """Return the reply, or raise the failure that it reports.

    Both are validated, since the bot could forge either.
    """
    if len(reply) > limits.REPLY_BYTES * (4 if reply.startswith("!") else 1):
        raise reply_too_large()
    if reply.startswith("!"):
        with suppress(ValueError, RecursionError):
            match json.loads(reply[1:]):
                case {"verdict": str(verdict), "detail": str(detail), "traceback": str(traceback)}:
                    raise FaultError(verdict if verdict in _GUEST_VERDICTS else "crashed", detail, traceback)
    return reply
