"""Keeping our own downtime off the players' clocks."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.models import Heartbeat, Match
from games.services.locks import hold_lock

logger = logging.getLogger(__name__)

WEB = "web"
OUTAGE = timedelta(seconds=3)
"""A longer gap between the web's heartbeats is downtime."""
RECONNECTING = timedelta(seconds=3)
"""Added to an outage, for clients to notice that it is over."""


def beat(name: str) -> None:
    now = timezone.now()
    if not Heartbeat.objects.filter(name=name).update(at=now):
        Heartbeat.objects.get_or_create(name=name, defaults={"at": now})


@transaction.atomic
def beat_web(*, starting: bool = False) -> None:
    """Note that moves can be taken. If for a while they could not, give that time back."""
    heartbeat = hold_lock(WEB)
    now = timezone.now()
    gap = now - heartbeat.at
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


def web_last_up() -> datetime:
    """A deadline has passed only if it is earlier than this, for only then could the move have been made."""
    heartbeat = Heartbeat.objects.filter(name=WEB).first()
    return heartbeat.at if heartbeat else timezone.now()
