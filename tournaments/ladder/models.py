from django.db import models
from django.utils import timezone

from tournaments.standings.models import SCALE_LENGTH


class LadderFit(models.Model):
    """One ladder's ratings, as a worker last fitted them."""

    scale = models.CharField(primary_key=True, max_length=SCALE_LENGTH)
    state = models.CharField(max_length=60, blank=True, help_text="Of the tallies that were fitted.")
    due_at = models.DateTimeField(default=timezone.now, help_text="When a worker may next fit it.")
    bots = models.JSONField(default=list, help_text="A rung for each bot, best first.")
    versions = models.JSONField(default=list, help_text="A rung for each version.")
    gains = models.JSONField(default=list, help_text="Each version's rating, and its gain on the one before.")

    def __str__(self) -> str:
        return self.scale
