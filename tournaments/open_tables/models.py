from django.db import models
from django.utils import timezone

from games.play.models.seat import Seat
from tournaments.clubs.models.club import Club


class OpenSeat(models.Model):
    """A seat that can be taken without an invitation, by anyone or by one club's members."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="opening")
    club = models.ForeignKey(
        Club,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Empty if anyone may take it.",
    )
    opened_at = models.DateTimeField(default=timezone.now)
    lapses_at = models.DateTimeField(
        null=True, blank=True, help_text="When its table is called off, if Play with people made it."
    )

    def __str__(self) -> str:
        return f"Opening of {self.seat}"
