from django.db import models
from django.db.models import Q

from games.accounts.models import Player
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


class Extension(models.Model):
    """An extension gives one owner more time to enter an arena or a schedule, and to upload for it."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, null=True, blank=True, related_name="extensions", db_index=False
    )
    schedule = models.ForeignKey(
        Schedule, models.CASCADE, null=True, blank=True, related_name="extensions", db_index=False
    )
    owner = models.ForeignKey(Player, models.PROTECT, related_name="extensions")
    entries_close_at = models.DateTimeField()

    class Meta:
        ordering = ["id"]
        constraints = [
            *(
                models.UniqueConstraint(fields=[scope, "owner"], name=f"extension_once_per_{scope}")
                for scope in ("tournament", "schedule")
            ),
            models.CheckConstraint(
                condition=Q(tournament__isnull=False, schedule__isnull=True)
                | Q(tournament__isnull=True, schedule__isnull=False),
                name="extension_has_one_scope",
            ),
        ]

    def __str__(self) -> str:
        return f"More time for {self.owner}"
