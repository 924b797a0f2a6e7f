from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Sitting, Table

REASON_LENGTH = 200


class Result(models.Model):
    """A result is what an entry scored in one match, or its bye.

    A correction adds a new revision, and the old revision stays.
    """

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="results", db_index=False)
    sitting = models.ForeignKey(Sitting, models.PROTECT, related_name="results")
    table = models.ForeignKey(
        Table, models.PROTECT, null=True, blank=True, related_name="results", help_text="Empty for a bye."
    )
    match_number = models.PositiveSmallIntegerField(default=1, help_text="Within the table.")
    match = models.ForeignKey(
        Match,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="results",
        help_text="Empty where only the totals are known.",
    )
    seat = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In that match.")
    points = models.IntegerField(default=0, help_text="The sum of its round scores.")
    rounds = models.PositiveSmallIntegerField(default=0)

    fault_points = models.IntegerField(default=0, help_text="What the stand-in's rounds cost a bot.")
    luck = models.FloatField(null=True, blank=True, help_text="Empty until it is measured.")
    version = models.PositiveIntegerField(default=0, help_text="The bot's version number, or 0.")

    revision = models.PositiveSmallIntegerField(default=1)
    current = models.BooleanField(default=True, help_text="No later revision replaces it.")
    author = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["entry", "sitting", "match_number", "revision"], name="result_once_per_revision"
            ),
            models.UniqueConstraint(
                fields=["entry", "sitting", "match_number"],
                condition=Q(current=True),
                name="result_current_once",
            ),
            models.CheckConstraint(
                condition=Q(table__isnull=False) | Q(match__isnull=True, points=0, rounds=0),
                name="result_bye_is_unscored",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.entry}: {self.points:+}" if self.table_id else f"{self.entry}: bye"


class Penalty(models.Model):
    """A penalty is points that a director adds to an entry's total.

    The points keep their sign, whether high or low scores win.
    """

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="penalties")
    sitting = models.ForeignKey(
        Sitting,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="penalties",
        help_text="With a sitting, it also bears on the placing at that table.",
    )
    points = models.IntegerField()
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    author = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    offence = models.OneToOneField(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="amends",
        help_text="The revoke for which this line makes amends. The two stand or fall together.",
    )
    cancelled_at = models.DateTimeField(null=True, blank=True)
    cancelled_by = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    cancel_reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    imported = models.BooleanField(default=False, help_text="It came from a file, not from the desk.")

    class Meta:
        verbose_name_plural = "penalties"
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.entry}: {self.points:+}"
