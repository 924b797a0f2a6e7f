"""Running sums, so that standings need not read every result. `sgtmajor rebuild` makes them afresh."""

from django.db import models
from django.db.models import Q

from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament


class Tally(models.Model):
    """A tally holds a player's sums in one tournament or season."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, null=True, blank=True, related_name="tallies", db_index=False
    )
    season = models.ForeignKey(
        Season, models.CASCADE, null=True, blank=True, related_name="tallies", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="tallies")
    version = models.PositiveIntegerField(default=0, help_text="0 sums all of a bot's versions.")
    sums = models.JSONField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            *(
                models.UniqueConstraint(fields=[scope, "player", "version"], name=f"tally_once_per_{scope}")
                for scope in ("tournament", "season")
            ),
            models.CheckConstraint(
                condition=Q(tournament__isnull=False, season__isnull=True)
                | Q(tournament__isnull=True, season__isnull=False),
                name="tally_has_one_scope",
            ),
        ]

    def __str__(self) -> str:
        return str(self.player)


class KeptTally(models.Model):
    """A kept tally holds an entry's sums as they stood when its season was finished.

    Rebuilding leaves kept tallies alone.
    """

    season = models.ForeignKey(Season, models.CASCADE, related_name="kept_tallies")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="kept_tallies")
    version = models.PositiveIntegerField(default=0, help_text="0 sums all of a bot's versions.")
    sums = models.JSONField()
    rank = models.PositiveIntegerField(null=True, blank=True, help_text="Orders the season's players.")

    class Meta:
        verbose_name_plural = "kept tallies"

    def __str__(self) -> str:
        return str(self.entry)
