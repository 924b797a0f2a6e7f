"""A job queue that puts first the account that has lately used the least time."""

import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

HALF_LIFE_SECONDS = 60
"""The time that an account has used counts for half as much after this long."""
LEAD_SECONDS = 10
"""An account may get this far ahead of another before its work is interrupted for the other's."""

_account: ContextVar[Hashable] = ContextVar("account", default=None)


@contextmanager
def on_behalf_of(account: Hashable) -> Iterator[None]:
    token = _account.set(account)
    try:
        yield
    finally:
        _account.reset(token)


@dataclass(eq=False)
class Job:
    size: int
    """The most memory that the job can add to what its process holds."""
    call: Callable[[], Any] | None = None
    """What to run. A job without one only holds memory, for a program that its caller runs."""
    match: Hashable = None
    """The match whose bots the job leaves loaded, if any."""
    account: Hashable = field(default_factory=_account.get)
    future: Future[Any] = field(default_factory=Future)
    queued_at: float = 0


class Rank(NamedTuple):
    """A job's place among the jobs of every queue. The lowest goes first."""

    niceness: int
    seconds_used: float

    def may_interrupt(self, other: "Rank") -> bool:
        return (self.niceness, self.seconds_used + LEAD_SECONDS) < other


class FairQueue:
    """The jobs that wait and run at one niceness. The scheduler's lock guards it."""

    def __init__(self, niceness: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.niceness, self.clock = niceness, clock
        self.waiting: list[Job] = []
        self.running: list[Job] = []
        self._used: dict[Hashable, float] = {}
        self._charged_at = clock()

    def charge(self) -> None:
        """Charge each running job's account for the time since the last call."""
        now = self.clock()
        seconds, self._charged_at = now - self._charged_at, now
        kept = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self._used = {account: used * kept for account, used in self._used.items() if used * kept > 1e-4}
        for job in self.running:
            self._used[job.account] = self._used.get(job.account, 0) + seconds

    def rank(self, job: Job) -> Rank:
        return Rank(self.niceness, self._used.get(job.account, 0))

    def running_for(self, account: Hashable) -> int:
        return sum(job.account == account for job in self.running)
