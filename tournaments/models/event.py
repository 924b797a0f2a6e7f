"""What tournaments, seasons and schedules have in common."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from games.accounts.models import NAME_LENGTH, Player
from games.rules.ruleset import Rules
from tournaments.models.club import Club


class Visibility(models.TextChoices):
    PUBLIC = "public"
    MEMBERS = "members", "Members only"


class Ranking(models.TextChoices):
    POINTS = "points"
    PLACING = "placing", "Placing points"


class Event(models.Model):
    """Its club's directors run it; without a club, whoever made it does."""

    name = models.CharField(max_length=NAME_LENGTH)
    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="%(class)ss")
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.PUBLIC)
    ranking = models.CharField(max_length=8, choices=Ranking, default=Ranking.POINTS)
    tie_breaks = models.JSONField(default=list, blank=True, help_text="In order.")
    created_by = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="created_%(class)ss"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Contest(Event):
    """The terms of play, which a schedule hands to each of its tournaments."""

    season = models.ForeignKey(
        "tournaments.Season", models.PROTECT, null=True, blank=True, related_name="%(class)ss"
    )
    options = models.JSONField(help_text="The rules, fully resolved.")
    planned_sittings = models.PositiveIntegerField(default=6)
    seconds_per_move = models.FloatField(null=True, blank=True)
    bank_seconds = models.FloatField(default=0)

    class Meta:
        abstract = True

    @cached_property
    def rules(self) -> Rules:
        return Rules.restore(self.options)
