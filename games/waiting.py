"""Long polls. Each sleeps on an event and holds no connection; one thread watches the database for all."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection
from django.dispatch import receiver

from games.accounts.models import Player
from games.background import release_connection, stopping
from games.models import Match
from games.refusals import ThrottledError
from games.services import delays
from games.signals import match_advanced

MOST_WAITERS = 1000
MOST_PER_CALLER = 320


@dataclass(eq=False)
class _Waiter:
    caller: str
    match_id: UUID | None = None
    after: int = 0
    fence: int | None = None
    """Given when a change of seats should end the wait too."""
    player_id: int | None = None
    woken: threading.Event = field(default_factory=threading.Event)

    def is_behind(self, version: int, fence: int) -> bool:
        return version > self.after or self.fence not in (None, fence)


class _Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiters: set[_Waiter] = set()
        self._per_caller: Counter[str] = Counter()
        self._running = False

    def wait(self, waiter: _Waiter, seconds: float) -> None:
        with self._lock:
            if len(self._waiters) >= MOST_WAITERS or self._per_caller[waiter.caller] >= MOST_PER_CALLER:
                raise ThrottledError(
                    "Too many requests are waiting. One call to turns/ covers every match.", wait_seconds=1
                )
            self._waiters.add(waiter)
            self._per_caller += Counter([waiter.caller])
            if not self._running:
                self._running = True
                threading.Thread(target=self._watch, name="watcher", daemon=True).start()
        try:
            release_connection()
            with delays.asleep():
                waiter.woken.wait(seconds)
        finally:
            with self._lock:
                self._waiters.remove(waiter)
                self._per_caller -= Counter([waiter.caller])

    def wake(self, is_ready: Callable[[_Waiter], bool]) -> None:
        with self._lock:
            waiters = list(self._waiters)
        for waiter in filter(is_ready, waiters):
            waiter.woken.set()

    def _watch(self) -> None:
        try:
            while waiters := self._waiters_or_stop():
                # The query grows with the crowd, so a crowd is looked at less often.
                time.sleep(0.02 + len(waiters) / 2000)
                if stopping.is_set():
                    self.wake(lambda _: True)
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
            return list(self._waiters)

    def _look(self, waiters: list[_Waiter]) -> None:
        matches = Match.objects.order_by()
        match_ids = {waiter.match_id for waiter in waiters} - {None}
        player_ids = {waiter.player_id for waiter in waiters} - {None}
        unfinished = matches.filter(pk__in=match_ids, ended_at=None).values_list("pk", "version", "fence")
        states = {pk: (version, fence) for pk, version, fence in unfinished}
        awaited = set(matches.filter(awaiting__in=player_ids).values_list("awaiting", flat=True))
        for waiter in waiters:
            if waiter.match_id:
                ready = waiter.match_id not in states or waiter.is_behind(*states[waiter.match_id])
            else:
                ready = waiter.player_id in awaited
            if ready:
                waiter.woken.set()


_watcher = _Watcher()


def wait_for_version(
    match: Match, after: int, seconds: float, *, caller: str, seats_too: bool = False
) -> bool:
    """Sleep until the match passes version `after` or ends. False if there was no need to.

    With `seats_too`, someone's leaving or returning also ends the wait.
    """
    if match.version > after or match.has_ended or seconds <= 0:
        return False
    # Leaving and returning raise the fence. So does a worker, but then the version is about to rise anyway.
    fence = match.fence if seats_too and match.awaiting_id else None
    _watcher.wait(_Waiter(caller, match_id=match.pk, after=after, fence=fence), seconds)
    return True


def wait_for_turn(player: Player, seconds: float) -> None:
    _watcher.wait(_Waiter(player.allowance_key, player_id=player.pk), seconds)


@receiver(match_advanced)
def _wake_at_once(match: Match, **kwargs: Any) -> None:
    """A change made in this process need not wait for the watcher's next look."""

    def is_ready(waiter: _Waiter) -> bool:
        if waiter.match_id is None:
            return waiter.player_id == match.awaiting_id
        return waiter.match_id == match.pk and (
            match.has_ended or waiter.is_behind(match.version, match.fence)
        )

    _watcher.wake(is_ready)
