"""This module wakes the bots of arenas that are about to start."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from bots.workshop.services.waking import wake_ahead
from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


def wake_coming_fields() -> None:
    """Wake the bots of arenas that start soon. An arena started by hand wakes them as its matches begin."""
    soon = timezone.now() + timedelta(seconds=settings.BOT_WAKE_SECONDS)
    arenas = Tournament.objects.filter(
        kind=Tournament.Kind.ARENA, status=Tournament.Status.OPEN, starts_at__lte=soon
    )
    entered = Entry.objects.filter(tournament__in=arenas, withdrawn_at=None).values("player")
    scheduled = Schedule.objects.filter(next_slot__lte=soon).values("entrants")
    wake_ahead(Player.objects.filter(Q(pk__in=entered) | Q(pk__in=scheduled)))
