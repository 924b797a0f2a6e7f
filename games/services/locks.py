"""Locks by name, for work that has no row of its own to lock."""

from django.utils import timezone

from games.models import Heartbeat


def hold_lock(name: str) -> Heartbeat:
    """Wait until nobody else holds this name, and hold it until the transaction ends."""
    rows = Heartbeat.objects.select_for_update()
    return rows.get_or_create(name=name, defaults={"at": timezone.now()})[0]
