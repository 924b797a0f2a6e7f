"""Refunding the time that a busy web process takes, so that it is not charged to API players."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from games.rules.clock import countdown
from games.rules.observation import Observation

_SMALLEST_REFUND = timedelta(milliseconds=50)
_TURNS_REMEMBERED = 10_000

_lock = threading.Lock()
_pending: dict[int, datetime] = {}
"""When each pending move or request for a turn arrived, by thread id or by the id of a queued request."""
_queued_since: ContextVar[datetime | None] = ContextVar("queued_since", default=None)
_delivered: OrderedDict[tuple[str, int], None] = OrderedDict()
_refunded_until: dict[int, datetime] = {}
"""When each bot was last refunded, so that overlapping slow requests are refunded only once."""


@contextmanager
def queued() -> Iterator[None]:
    """Track a request while it waits for a thread. The thread inherits its arrival time."""
    request = object()
    _pending[id(request)] = timezone.now()
    token = _queued_since.set(_pending[id(request)])
    try:
        yield
    finally:
        _queued_since.reset(token)
        del _pending[id(request)]


@contextmanager
def pending() -> Iterator[datetime]:
    """Track a request that a player's clock depends on, and yield its arrival time."""
    arrived = _pending[threading.get_ident()] = _queued_since.get() or timezone.now()
    try:
        yield arrived
    finally:
        del _pending[threading.get_ident()]


@contextmanager
def asleep() -> Iterator[None]:
    """Stop tracking a long poll while it sleeps, since that time is not a backlog."""
    was_pending = _pending.pop(threading.get_ident(), None)
    try:
        yield
    finally:
        if was_pending:
            _pending[threading.get_ident()] = timezone.now()


def oldest_pending() -> datetime | None:
    return min(_pending.copy().values(), default=None)


def refund_delivery(player: Player, observations: Sequence[Observation], *, since: datetime) -> None:
    """Refund a bot the time taken to send it these turns.

    Each turn is refunded only once, or a bot could stop its clock by asking again.
    """
    if player.kind != Player.Kind.BOT:
        return
    fresh = [each for each in observations if each["decision"] and _is_first_delivery(each)]
    if fresh and _too_long_ago(since):
        turns = _turns_of(player).filter(pk__in=[each["match"] for each in fresh])
        # A long poll may have arrived long before its turn began, so look at when each turn started.
        starts = turns.values_list("turn_started_at", flat=True)
        if any(started and _too_long_ago(started) for started in starts):
            # Also refund turns that began too late to be in this reply.
            missed = _turns_of(player).filter(turn_started_at__gte=timezone.now() - _SMALLEST_REFUND)
            _refund(turns | missed, since, fresh)


def refund_move(player: Player, reply: Observation, *, since: datetime) -> None:
    """Give back time on a bot's other turns, which it could not answer while this move was being saved."""
    if reply["decision"]:
        _is_first_delivery(reply)
    since = max(since, _refunded_until.get(player.pk, since))
    if _too_long_ago(since):
        _refunded_until[player.pk] = _refund(_turns_of(player), since, [reply])


def _too_long_ago(moment: datetime) -> bool:
    return timezone.now() - moment > _SMALLEST_REFUND


def _turns_of(player: Player) -> QuerySet[Match]:
    return Match.objects.filter(awaiting=player, deadline__isnull=False, lease_until=None).order_by()


def _is_first_delivery(observation: Observation) -> bool:
    turn = (observation["match"], observation["version"])
    with _lock:
        if turn in _delivered:
            return False
        _delivered[turn] = None
        if len(_delivered) > _TURNS_REMEMBERED:
            _delivered.popitem(last=False)
        return True


@transaction.atomic(savepoint=False)
def _refund(turns: QuerySet[Match], since: datetime, replies: Sequence[Observation]) -> datetime:
    """Extend the turns' deadlines by the time from `since` to now, and return now."""
    held = turns.select_for_update(skip_locked=True, no_key=True)
    rows = list(held.values_list("pk", "version", "turn_started_at", "deadline"))
    now = timezone.now()  # Read the time after the query, which is most of the delay.
    unsent = {(UUID(each["match"]), each["version"]): each for each in replies}
    for pk, version, started, deadline in rows:
        if started and deadline and (lost := now - max(since, started)) > timedelta(0):
            later = deadline + lost
            Match.objects.filter(pk=pk).update(turn_started_at=started + lost, deadline=later, due_at=later)
            unsent.get((pk, version), {}).update(countdown(later, now))
    return now
