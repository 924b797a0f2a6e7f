"""Deadlines, for tests that cannot wait for them."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from bots.workshop.models.bot import Version
from tournaments.contests.models import Extension
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


def in_hours(hours):
    return (timezone.now() + timedelta(hours=hours)).isoformat()


def let_hours_pass(hours):
    """Age every deadline and version."""
    span = timedelta(hours=hours)
    for model in (Tournament, Schedule, Extension):
        model.objects.update(entries_close_at=F("entries_close_at") - span)
    Version.objects.update(created_at=F("created_at") - span)


def entry_of(caller, path, handle):
    return next(
        each for each in caller.list(f"{path}entries/") if handle in (each.get("player"), each.get("handle"))
    )
