from django.db import models

from games.accounts.models import Player
from tournaments.events.models.event import Competition


class Schedule(Competition):
    """A schedule starts an arena among its entrants each time its cron expression falls due."""

    cron = models.CharField(max_length=100, help_text="Minute, hour, day, month and weekday.")
    time_zone = models.CharField(max_length=64, default="UTC")
    next_slot = models.DateTimeField(null=True, blank=True, help_text="Empty while it is switched off.")
    slots_skipped = models.PositiveIntegerField(default=0, help_text="Since it last started a tournament.")
    entrants = models.ManyToManyField(Player, related_name="schedules", blank=True)

    class Meta:
        ordering = ["-id"]

    @property
    def active(self) -> bool:
        return self.next_slot is not None
