from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import NAME_LENGTH, Player


class Club(models.Model):
    """People, and the directors who run their tournaments."""

    name = models.CharField(max_length=NAME_LENGTH)
    directors = models.ManyToManyField(Player, related_name="directed_clubs")
    created_at = models.DateTimeField(default=timezone.now)
    approved = models.BooleanField(
        default=False, help_text="Its joining links open accounts even where sign-up is closed."
    )

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    """A player's membership of a club. The number tells namesakes apart."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="memberships")
    number = models.PositiveIntegerField()
    email = models.EmailField(blank=True, help_text="For the club's directors alone.")
    claimed = models.BooleanField(
        default=False, help_text="The player is an account's, so the club may not rename it or link to it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["club", "number"], name="member_number_once_per_club"),
            models.UniqueConstraint(fields=["club", "player"], name="member_once_per_club"),
            models.CheckConstraint(condition=Q(number__gte=1), name="member_numbered_from_one"),
        ]

    def __str__(self) -> str:
        return f"{self.player.name} ({self.number})"
