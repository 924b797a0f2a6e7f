"""This module finds the deliveries that are due, and records whether sending them succeeded.

A delivery is deleted only after it has been sent, so a killed process can repeat a message but cannot lose
one.
"""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.notifications import presence
from games.notifications.models import Delivery, Destination, Notification

Kind = Destination.Kind
Status = Destination.Status

GATHER = timedelta(seconds=5)
"""How long a notification waits for others to join it in one message."""
REST = {
    Kind.PUSH: timedelta(seconds=15),
    Kind.WEBHOOK: timedelta(seconds=15),
    Kind.EMAIL: timedelta(minutes=1),
}
"""The least time between two messages to one destination."""
RETRY_SECONDS = (10, 30, 120, 600, 3600, 6 * 3600)
MOST_IN_A_MESSAGE = 100
MOST_SPELT_OUT = 10


@dataclass(frozen=True)
class Message:
    """A message holds one or more notifications for a destination, oldest first."""

    destination: Destination
    notifications: list[Notification]

    @property
    def title(self) -> str:
        more = len(self.notifications) - 1
        return self.notifications[-1].title + (f" (and {more} more)" if more else "")

    @property
    def latest(self) -> list[Notification]:
        """Return the latest notifications, as many as a message to a person can show in full."""
        return self.notifications[-MOST_SPELT_OUT:]

    def url(self, path: str) -> str:
        return self.destination.site_url + path


def due(*kinds: Kind) -> QuerySet[Destination]:
    now = timezone.now()
    waiting = Delivery.objects.filter(notification__created_at__lte=now - GATHER).values("destination")
    requests = Destination.objects.filter(status=Status.NEW, wait_until__lte=now).values("pk")
    return Destination.objects.filter(
        Q(pk__in=waiting, status=Status.ACTIVE) | Q(pk__in=requests),
        kind__in=kinds,
        wait_until__lte=now,
        player__ban=None,
        link__revoked_at=None,
    ).order_by("failures", "wait_until")


def claim(destination: Destination, seconds: float) -> Message | None:
    """Reserve a destination for `seconds`, and return the message to send to it.

    Return None if another worker was first, or if there is nothing to send.
    """
    as_read = Destination.objects.filter(pk=destination.pk, wait_until=destination.wait_until)
    if not as_read.update(wait_until=timezone.now() + timedelta(seconds=seconds)):
        return None
    waiting = Notification.objects.filter(deliveries__destination=destination).order_by("created_at")
    notifications = list(waiting[:MOST_IN_A_MESSAGE])
    watched = presence.watched((each.player_id, each.subject) for each in notifications)
    seen = [each for each in notifications if (each.player_id, each.subject) in watched]
    destination.deliveries.filter(notification__in=seen).delete()
    if len(seen) == len(notifications) and destination.status != Status.NEW:
        _update(destination, wait_until=timezone.now())
        return None
    return Message(destination, [each for each in notifications if each not in seen])


@transaction.atomic
def record_success(message: Message) -> None:
    destination = message.destination
    rest = REST[Kind(destination.kind)] if message.notifications else timedelta()
    _update(destination, failures=0, last_error="", wait_until=timezone.now() + rest)
    Destination.objects.filter(pk=destination.pk, status=Status.NEW).update(status=Status.UNCONFIRMED)
    destination.deliveries.filter(notification__in=message.notifications).delete()


@transaction.atomic
def record_failure(message: Message, error: str, *, gone: bool = False, our_fault: bool = False) -> None:
    """Schedule a retry, or drop a destination that is `gone` or has failed every retry.

    A destination is never dropped when the fault is our own, as when the operator's mail server is down.
    """
    destination, retries = message.destination, len(RETRY_SECONDS)
    pause = timedelta(seconds=RETRY_SECONDS[min(destination.failures, retries - 1)])
    failures = min(destination.failures + 1, retries - 2) if our_fault else destination.failures + 1
    _update(destination, failures=failures, last_error=error[:200], wait_until=timezone.now() + pause)
    if gone or failures > retries:
        Destination.objects.filter(pk=destination.pk, status=destination.status).update(status=Status.DROPPED)
        destination.deliveries.all().delete()


def _update(destination: Destination, **changes: object) -> None:
    Destination.objects.filter(pk=destination.pk).update(**changes)
