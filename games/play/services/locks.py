"""Locks by name, for work that has no row of its own to lock."""

from django.utils import timezone

from games.play.models.heartbeat import Heartbeat


def take_lock_if_free(name: str) -> bool:
    """Take the lock as `hold_lock` does, but return False instead of waiting for it."""
    row = Heartbeat.objects.filter(name=name)
    return row.select_for_update(skip_locked=True).exists() or (not row.exists() and bool(hold_lock(name)))


def hold_lock(name: str) -> Heartbeat:
    """Wait until nobody else holds this name, and hold it until the transaction ends."""
    rows = Heartbeat.objects.select_for_update()
    return rows.get_or_create(name=name, defaults={"at": timezone.now()})[0]
