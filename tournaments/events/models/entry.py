from django.db import models
from django.utils import timezone

from bots.workshop.models.bot import Version
from games.accounts.models import NAME_LENGTH, Player
from tournaments.clubs.limits import REFERENCE_LENGTH
from tournaments.events.models.tournament import Tournament


class Entry(models.Model):
    """An entry is a player's place in a tournament's field. It stays after a withdrawal, with its results."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    number = models.PositiveIntegerField(
        null=True, blank=True, help_text="Tells namesakes apart where there is no club to number them."
    )
    filler = models.BooleanField(default=False, help_text="A house bot that makes up the numbers.")
    checked_in = models.BooleanField(default=False)
    waiting = models.BooleanField(
        default=False, help_text="Someone from outside the club, whom a director has yet to admit."
    )
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    frozen = models.BooleanField(default=False, help_text="Its version is settled.")
    version = models.ForeignKey(
        Version,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="entries",
        help_text="The one that plays, once frozen. Empty if none had passed the check.",
    )

    # These copies keep a contest's marks from changing when the owner's details do.
    bot_name = models.CharField(max_length=NAME_LENGTH, blank=True, default="", help_text="At the deadline.")
    owner_name = models.CharField(
        max_length=NAME_LENGTH, blank=True, default="", help_text="At the deadline."
    )
    owner_number = models.PositiveIntegerField(
        null=True, blank=True, help_text="Set if the owner left the club after the deadline."
    )
    owner_email = models.EmailField(blank=True, default="", help_text="Set with the number.")
    owner_reference = models.CharField(
        max_length=REFERENCE_LENGTH, blank=True, default="", help_text="Set with the number."
    )

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="entry_once_per_player"),
            models.UniqueConstraint(fields=["tournament", "number"], name="entry_numbered_once"),
        ]

    def __str__(self) -> str:
        return str(self.player)
