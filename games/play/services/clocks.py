"""This module records heartbeats, and extends deadlines so that downtime costs players no time."""

import logging
import os
import socket
import zlib
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from games.play.models.heartbeat import Heartbeat
from games.play.models.match import Match
from games.play.services import delays
from games.play.services.locks import hold_lock

logger = logging.getLogger(__name__)

WEB = "web"
OUTAGE = timedelta(seconds=3)
"""A gap between the web process's heartbeats that is longer than this counts as downtime."""
RECONNECTING = timedelta(seconds=3)
"""This is added to an outage, so that clients have time to notice that it is over."""

_BEHIND = "behind"
"""A heartbeat whose name starts with this records when a web process's oldest unanswered request arrived."""
_NOTICEABLY_BEHIND = timedelta(seconds=0.2)
_MOST_BEHIND = timedelta(minutes=1)
"""Older backlogs are ignored, so that a stuck request or a dead process cannot stop the clocks for good."""


def beat(name: str) -> None:
    now = timezone.now()
    if not Heartbeat.objects.filter(name=name).update(at=now):
        Heartbeat.objects.get_or_create(name=name, defaults={"at": now})


@transaction.atomic
def beat_web(*, starting: bool = False) -> None:
    """Record that the web process is taking moves, and extend deadlines by any downtime."""
    heartbeat = hold_lock(WEB)
    now = timezone.now()
    gap = now - heartbeat.at
    if gap < -OUTAGE:
        _shift_timers_back(gap)
        gap = timedelta(0)
    if starting or gap > OUTAGE:
        lost = gap + RECONNECTING
        extended = Match.objects.filter(status=Match.Status.PLAYING, deadline__isnull=False).update(
            turn_started_at=F("turn_started_at") + lost,
            deadline=F("deadline") + lost,
            due_at=F("deadline") + lost,
            lease_until=None,
            fence=F("fence") + 1,
        )
        if extended:
            logger.info("Extended %d deadlines by %.0f seconds of downtime.", extended, lost.total_seconds())
    heartbeat.at = now
    heartbeat.save(update_fields=["at"])
    _note_backlog(now, starting=starting)


def _note_backlog(now: datetime, *, starting: bool) -> None:
    name = f"{_BEHIND} {zlib.crc32(socket.gethostname().encode()):x} {os.getpid()}"
    oldest = delays.oldest_pending()
    if starting:  # Clear the old backlog reports. Any process that is still behind will report again.
        Heartbeat.objects.filter(name__startswith=_BEHIND).delete()
    elif oldest and now - oldest > _NOTICEABLY_BEHIND:
        Heartbeat.objects.update_or_create(name=name, defaults={"at": oldest})
    else:
        Heartbeat.objects.filter(name=name).delete()


def _shift_timers_back(step: timedelta) -> None:
    """Move all timers back after the system clock is set back.

    Otherwise they would wait for the clock to catch up.
    """
    moments = ("turn_started_at", "deadline", "due_at", "lease_until")
    now = timezone.now()
    # Leave out turns that began just now, since they were timed by the new clock.
    before = Match.objects.filter(status=Match.Status.PLAYING).exclude(
        turn_started_at__range=(now - OUTAGE, now)
    )
    moved = before.update(**{moment: F(moment) + step for moment in moments})
    logger.warning("The clock went back %.0f seconds; %d matches follow it.", -step.total_seconds(), moved)


def web_last_up() -> datetime:
    """Return when the server was last known to be taking moves.

    Only deadlines before that moment count as passed.
    """
    now = timezone.now()
    behind = Q(name__startswith=_BEHIND, at__gt=now - _MOST_BEHIND)
    return min(Heartbeat.objects.filter(Q(name=WEB) | behind).values_list("at", flat=True), default=now)
