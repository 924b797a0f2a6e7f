"""Long polls. A waiting poll holds no database connection, and one thread watches for them all.

Under our own server it holds no thread either: its view is stopped, and run again when it is woken.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection
from django.dispatch import receiver

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services import delays
from games.play.signals import match_advanced
from games.web.background import release_connection, stopping
from games.web.refusals import RefusalError, ThrottledError

T = TypeVar("T")

MOST_WAITERS = 1000
"""This many spectators may wait at once.

Players have a separate limit, so that a crowd cannot shut them out.
"""
MOST_WAITING_PLAYERS = 10_000
MOST_PER_CALLER = 320


@dataclass(eq=False)
class _Waiter:
    caller: str
    match_id: UUID | None = None
    after: int = 0
    fence: int | None = None
    """If this is set, the wait also ends when the match's fence changes, as when a player leaves."""
    player_id: int | None = None
    spectating: bool = False
    wake: Callable[[], object] = lambda: None

    def is_behind(self, version: int, fence: int) -> bool:
        return version > self.after or self.fence not in (None, fence)

    @property
    def subject(self) -> UUID | int | None:
        return self.match_id or self.player_id


class _ParkedError(RefusalError):
    """Raised to stop a view that must wait. The server discards the response."""

    status = 204


class Visit:
    """A visit is one long-poll request, whose view may be stopped and run again several times."""

    def __init__(self, wake: Callable[[], object]) -> None:
        self.arrived = time.monotonic()
        self._wake = wake
        self._waiter: _Waiter | None = None
        self._until = self.arrived

    @property
    def is_parked(self) -> bool:
        return self._waiter is not None

    @property
    def seconds_left(self) -> float:
        return self._until - time.monotonic()

    def run(self, function: Callable[..., T], *args: Any) -> T:
        token = _visit.set(self)
        try:
            return function(*args)
        finally:
            _visit.reset(token)

    def park(self, waiter: _Waiter, seconds: float) -> None:
        waiter.wake = self._wake
        _watcher.add(waiter)
        self._waiter, self._until = waiter, time.monotonic() + seconds
        raise _ParkedError("Waiting.", code="waiting")

    def unpark(self) -> None:
        if self._waiter:
            _watcher.remove(self._waiter)
            self._waiter = None


_visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def arrived() -> float:
    """Return the `time.monotonic` at which this request was fully read, before any wait for a thread."""
    visit = _visit.get()
    return visit.arrived if visit else time.monotonic()


class _Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiters: dict[UUID | int | None, set[_Waiter]] = {}
        self._per_caller: Counter[str] = Counter()
        self._spectators_and_players: Counter[bool] = Counter()
        self._running = False

    def wait(self, waiter: _Waiter, seconds: float) -> None:
        if visit := _visit.get():
            visit.park(waiter, seconds)
        woken = threading.Event()
        waiter.wake = woken.set
        self.add(waiter)
        try:
            release_connection()
            with delays.asleep():
                woken.wait(seconds)
        finally:
            self.remove(waiter)

    def add(self, waiter: _Waiter) -> None:
        room = MOST_WAITERS if waiter.spectating else MOST_WAITING_PLAYERS
        with self._lock:
            full = self._spectators_and_players[waiter.spectating] >= room
            if full or self._per_caller[waiter.caller] >= MOST_PER_CALLER:
                raise ThrottledError(
                    "Too many requests are waiting. One call to turns/ covers every match.", wait_seconds=1
                )
            self._waiters.setdefault(waiter.subject, set()).add(waiter)
            self._per_caller[waiter.caller] += 1
            self._spectators_and_players[waiter.spectating] += 1
            if not self._running:
                self._running = True
                threading.Thread(target=self._watch, name="watcher", daemon=True).start()

    def remove(self, waiter: _Waiter) -> None:
        with self._lock:
            self._waiters[waiter.subject].remove(waiter)
            self._per_caller[waiter.caller] -= 1
            self._spectators_and_players[waiter.spectating] -= 1
            if not self._waiters[waiter.subject]:
                del self._waiters[waiter.subject]
            if not self._per_caller[waiter.caller]:
                del self._per_caller[waiter.caller]

    def waiting_on(self, subject: UUID | int | None) -> list[_Waiter]:
        with self._lock:
            return list(self._waiters.get(subject, ()))

    def _watch(self) -> None:
        try:
            while waiters := self._waiters_or_stop():
                # The query grows with the number of matches and players, so it runs less often when there are
                # many.
                time.sleep(0.05 + len(self._waiters) / 2000)
                if stopping.is_set():
                    for waiter in waiters:
                        waiter.wake()
                    continue
                try:
                    self._look(waiters)
                except DatabaseError:
                    connection.close()
                    time.sleep(1)
        finally:
            connection.close()

    def _waiters_or_stop(self) -> list[_Waiter]:
        with self._lock:
            self._running = bool(self._waiters)
            return [waiter for alike in self._waiters.values() for waiter in alike]

    def _look(self, waiters: list[_Waiter]) -> None:
        matches = Match.objects.order_by()
        match_ids = {waiter.match_id for waiter in waiters} - {None}
        player_ids = {waiter.player_id for waiter in waiters} - {None}
        states, awaited = {}, set()
        if match_ids:
            unfinished = matches.filter(pk__in=match_ids, ended_at=None).values_list("pk", "version", "fence")
            states = {pk: (version, fence) for pk, version, fence in unfinished}
        if player_ids:
            awaited = set(matches.filter(awaiting__in=player_ids).values_list("awaiting", flat=True))
        for waiter in waiters:
            if waiter.match_id:
                ready = waiter.match_id not in states or waiter.is_behind(*states[waiter.match_id])
            else:
                ready = waiter.player_id in awaited
            if ready:
                waiter.wake()


_watcher = _Watcher()


def wait_for_version(
    match: Match,
    after: int,
    seconds: float,
    *,
    caller: str,
    seats_too: bool = False,
    spectating: bool = False,
) -> bool:
    """Sleep until the match passes version `after` or ends. Return False if no wait was needed.

    With `seats_too`, someone's leaving or returning also ends the wait.
    """
    seconds += arrived() - time.monotonic()
    if match.version > after or match.has_ended or seconds <= 0 or stopping.is_set():
        return False
    # Leaving and returning raise the fence, so watch it. A worker also raises the fence, but then the version
    # is about to rise anyway.
    fence = match.fence if seats_too and match.awaiting_id else None
    _watcher.wait(
        _Waiter(caller, match_id=match.pk, after=after, fence=fence, spectating=spectating), seconds
    )
    return True


def wait_for_turn(player: Player, seconds: float) -> None:
    _watcher.wait(_Waiter(player.allowance_key, player_id=player.pk), seconds)


@receiver(match_advanced)
def _wake_at_once(match: Match, **kwargs: Any) -> None:
    """Wake waiters for a change made in this process, without waiting for the watcher's next query."""
    for waiter in _watcher.waiting_on(match.pk):
        if match.has_ended or waiter.is_behind(match.version, match.fence):
            waiter.wake()
    for waiter in _watcher.waiting_on(match.awaiting_id):
        waiter.wake()
