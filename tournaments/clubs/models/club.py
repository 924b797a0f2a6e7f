from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import NAME_LENGTH, Player
from tournaments.clubs.limits import REFERENCE_LENGTH

NOTICE_LENGTH = 2000


class Club(models.Model):
    """A club is a group of people, with the directors who run their tournaments."""

    name = models.CharField(max_length=NAME_LENGTH)
    directors = models.ManyToManyField(Player, related_name="directed_clubs")
    created_at = models.DateTimeField(default=timezone.now)
    approved = models.BooleanField(
        default=False, help_text="Its joining links open accounts even where sign-up is closed."
    )
    is_home = models.BooleanField("is the home page", default=False)
    is_public = models.BooleanField("shows its results to everyone", default=False)
    notice = models.TextField(max_length=NOTICE_LENGTH, blank=True, help_text="Venue, time and news.")
    notice_is_public = models.BooleanField(default=False)
    removed = models.ManyToManyField(
        Player,
        related_name="removed_from_clubs",
        blank=True,
        help_text="Those whom a director removed. No joining link lets them back.",
    )
    time_zone = models.CharField(max_length=64, blank=True, help_text="Empty for the site's.")
    minimum_attendance = models.PositiveSmallIntegerField(
        default=3, help_text="Nights needed for an all-time rank."
    )

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["is_home"],
                condition=Q(is_home=True),
                name="club_home_once",
                violation_error_message="Another club is the home page. Untick it first.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def group(self) -> str:
        """Return the key by which notifications know this club."""
        return f"club {self.pk}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)


class Member(models.Model):
    """A row records a player's membership of a club. Its number tells apart members with the same name."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="memberships")
    number = models.PositiveIntegerField()
    email = models.EmailField(blank=True, help_text="For the club's directors alone.")
    reference = models.CharField(
        max_length=REFERENCE_LENGTH,
        blank=True,
        default="",
        help_text="Who they are outside the club, such as a student number. For the club's directors alone.",
    )
    claimed = models.BooleanField(
        default=False, help_text="The player is an account's, so the club may not rename it or link to it."
    )
    accepted = models.BooleanField(
        default=True,
        db_default=True,
        help_text="False while an account that a director added has neither accepted nor taken part.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["club", "number"], name="member_number_once_per_club"),
            models.UniqueConstraint(fields=["club", "player"], name="member_once_per_club"),
            models.UniqueConstraint(
                fields=["club", "reference"],
                condition=~Q(reference=""),
                name="member_reference_once_per_club",
            ),
            models.CheckConstraint(condition=Q(number__gte=1), name="member_numbered_from_one"),
        ]

    def __str__(self) -> str:
        return f"{self.player.name} ({self.number})"


class FormerMember(models.Model):
    """A row records someone who was removed from a club.

    It holds their number, so that they can return with that number and their results.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="former_members")
    player = models.ForeignKey(
        Player,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="former_memberships",
        help_text="Empty where there is nobody to bring back, as after a merge.",
    )
    number = models.PositiveIntegerField(null=True, blank=True, help_text="Empty if it is not known.")
    left_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Former member {self.number}"
