from django.db import models
from django.db.models import Q

from games.play.models.match import Match
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament


class Sitting(models.Model):
    """A sitting is one seating of a tournament's players at tables."""

    class Decides(models.TextChoices):
        NIGHT = "night"
        SEASON = "season"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="sittings", db_index=False)
    number = models.PositiveIntegerField()
    published_at = models.DateTimeField(null=True, blank=True, help_text="Empty while it is a draft.")
    seed = models.CharField(
        max_length=64, blank=True, editable=False, help_text="Under duplicate deals, that of all its matches."
    )
    choices = models.JSONField(default=dict, blank=True, editable=False, help_text="How a director drew it.")
    decides = models.CharField(
        max_length=6, choices=Decides, blank=True, help_text="Where its table 1 takes the first places."
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="sitting_numbered_once"),
            models.CheckConstraint(condition=Q(number__gte=1), name="sitting_numbered_from_one"),
        ]

    def __str__(self) -> str:
        return f"Sitting {self.number}"


class Table(models.Model):
    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="tables", db_index=False)
    number = models.PositiveSmallIntegerField()
    end_reason = models.CharField(
        max_length=200, blank=True, help_text="Why the director gave up its unreported matches."
    )

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["sitting", "number"], name="table_numbered_once")]

    def __str__(self) -> str:
        return f"Table {self.number}"


class Place(models.Model):
    """A place records where an entry sits in a sitting."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="places", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="places")
    table = models.ForeignKey(
        Table,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="places",
        db_index=False,
        help_text="Empty for a bye.",
    )
    position = models.PositiveSmallIntegerField(default=0, help_text="Leftwards from the first dealer.")

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["sitting", "entry"], name="place_once_per_sitting"),
            models.UniqueConstraint(fields=["table", "position"], name="place_held_once"),
        ]

    def __str__(self) -> str:
        return str(self.entry)


class TableMatch(models.Model):
    """A row links a match to the table at which it is played."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="table_match")
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="table_matches")
    table = models.ForeignKey(Table, models.CASCADE, related_name="table_matches", db_index=False)
    number = models.PositiveSmallIntegerField(default=1, help_text="Within the table.")
    collected = models.BooleanField(
        default=False, help_text="It was played here and has ended, and any results have been taken."
    )

    class Meta:
        verbose_name_plural = "table matches"
        indexes = [
            models.Index(fields=["tournament"], condition=Q(collected=False), name="table_match_uncollected"),
        ]

    def __str__(self) -> str:
        return f"Match {self.number}"
