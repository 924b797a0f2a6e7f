from django.db import models

from games.accounts.models import Player
from games.play.models.match import Match


class FriendlyPad(models.Model):
    """A friendly paper match's sharing settings, and the backup of its last erased rounds."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="pad")
    keepers = models.ManyToManyField(Player, related_name="+", help_text="Those whom it was shared with.")
    erased = models.JSONField(null=True, blank=True, help_text="As it was before rounds were last removed.")
    revocations = models.PositiveIntegerField(
        default=0, help_text="Each one changes the link that shares it."
    )

    def __str__(self) -> str:
        return f"Pad of {self.match_id}"
