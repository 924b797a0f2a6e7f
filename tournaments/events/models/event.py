"""What tournaments, seasons and schedules have in common."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from games.accounts.models import NAME_LENGTH, Player
from games.rules.ruleset import Rules
from tournaments.clubs.models.club import Club

CONTEST_OPTIONS = (
    *("entry", "entries_per_owner", "entries_close_at", "deals"),
    *("results_hidden", "think_ms", "directors_read_submissions"),
)
"""The fields of a competition that only arenas use."""


class Visibility(models.TextChoices):
    PUBLIC = "public"
    MEMBERS = "members", "Members only"


class Ranking(models.TextChoices):
    POINTS = "points"
    PLACING = "placing", "Placing points"
    ADJUSTED = "adjusted", "Points a round, adjusted (arenas only)"


class EntryRule(models.TextChoices):
    """An entry rule says whose bots may enter."""

    ANYONE = "anyone"
    MEMBERS = "members"
    DIRECTORS = "directors"


class Deals(models.TextChoices):
    FRESH = "fresh", "Fresh for every match"
    DUPLICATE = "duplicate", "The same for all, from every seat"


class Event(models.Model):
    """A tournament, season or schedule. Its club's directors run it or, without a club, its creator."""

    name = models.CharField(max_length=NAME_LENGTH)
    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="%(class)ss")
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.PUBLIC)
    kept_private = models.BooleanField(
        default=False, help_text="It stays for members even when its club shows its results to everyone."
    )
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


class Competition(Event):
    """An event with terms of play: a tournament, or a schedule that copies them to each of its arenas."""

    season = models.ForeignKey(
        "tournaments.Season", models.PROTECT, null=True, blank=True, related_name="%(class)ss"
    )
    options = models.JSONField(help_text="The rules, fully resolved.")
    planned_sittings = models.PositiveIntegerField(default=6)
    seconds_per_move = models.FloatField(null=True, blank=True)
    bank_seconds = models.FloatField(default=0)
    removed = models.ManyToManyField(
        Player,
        related_name="removed_from_%(class)ss",
        blank=True,
        help_text="Bots that a director keeps out.",
    )

    # Only arenas use the fields below.
    entry = models.CharField(max_length=10, choices=EntryRule, default=EntryRule.ANYONE)
    entries_per_owner = models.PositiveSmallIntegerField(null=True, blank=True)
    entries_close_at = models.DateTimeField(null=True, blank=True)
    deals = models.CharField(max_length=10, choices=Deals, default=Deals.FRESH)
    results_hidden = models.BooleanField(
        default=False, help_text="From all but its directors, until published."
    )
    think_ms = models.PositiveIntegerField(null=True, blank=True, help_text="Empty for the usual allowance.")
    directors_read_submissions = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @cached_property
    def rules(self) -> Rules:
        return Rules.restore(self.options)

    @property
    def is_duplicate(self) -> bool:
        return self.deals == Deals.DUPLICATE

    @property
    def is_contest(self) -> bool:
        """Return whether the event has a deadline or hides its results.

        Such terms bind only uploaded bots.
        """
        return self.results_hidden or self.entries_close_at is not None

    @property
    def freezes_versions(self) -> bool:
        """Return whether each entry plays one version throughout, which must have passed its check."""
        return self.is_duplicate or self.entries_close_at is not None
