from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from tournaments.ladder.rating.pairing import earns_place
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

PRESET_LENGTH = 40
LAPSES_AFTER = timedelta(days=1)
"""How long a place stays on show once its version has stopped playing."""


class Ladder(models.Model):
    """A row records when a worker should next attend to one preset's ladder."""

    preset = models.CharField(primary_key=True, max_length=PRESET_LENGTH)
    due_at = models.DateTimeField(default=timezone.now)
    held_until = models.DateTimeField(default=timezone.now, help_text="Until then, no worker takes it.")
    trios_fitted = models.PositiveIntegerField(default=0, help_text="How many the ratings were made from.")
    pruned_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.preset


class Trio(models.Model):
    """A trio is three versions that the site seated together, with their scores.

    Ratings are made from trios alone. Uploads and house bots play one deal from each seat. A trio with a
    remote bot plays a single match.
    """

    SET_ASIDE_COUNTS_FOR = timedelta(days=1)

    preset = models.CharField(max_length=PRESET_LENGTH)
    lineup = models.JSONField(
        help_text="A player's id and a version's number for each seat of the first match."
    )
    duplicate = models.BooleanField()
    account = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="+", help_text="Whose share it uses."
    )
    matches = models.ManyToManyField(Match, related_name="trios", help_text="Only recent trios keep theirs.")
    rounds = models.PositiveSmallIntegerField(default=0, help_text="0 until it ends, or if it was set aside.")
    scores = models.JSONField(default=list, help_text="Points, fault points and wins, in the lineup's order.")
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Trio {self.pk}"

    @property
    def contestants(self) -> list[Contestant]:
        return [Contestant(*each) for each in self.lineup]

    @property
    def match_count(self) -> int:
        return len(self.lineup) if self.duplicate else 1


class Rating(models.Model):
    """One version's rating on one ladder."""

    preset = models.CharField(max_length=PRESET_LENGTH)
    player = models.ForeignKey(Player, models.PROTECT, related_name="ratings")
    version = models.PositiveIntegerField(help_text="A house bot's is 0.")
    value = models.FloatField(null=True, blank=True)
    margin = models.FloatField(null=True, blank=True)
    matches = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    points = models.IntegerField(default=0)
    fault_points = models.IntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    # The fields below cannot be rebuilt from the trios.
    play_to = models.PositiveIntegerField(default=0, help_text="It plays at least this many matches.")
    placed_at = models.DateTimeField(null=True, blank=True, help_text="When it first had a place.")
    undefended_since = models.DateTimeField(
        null=True, blank=True, help_text="When it stopped playing. It is cleared once it is settled again."
    )
    made_up_at = models.DateTimeField(
        null=True, blank=True, help_text="When it will have been back for as long as it was away."
    )
    gone_back_to = models.BooleanField(default=False, help_text="It has had its further matches for that.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["preset", "player", "version"], name="rating_once_per_version"),
            models.CheckConstraint(
                condition=Q(value__isnull=False) | Q(margin__isnull=True), name="rating_margin_needs_value"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player}, version {self.version}"

    @property
    def who(self) -> Contestant:
        return Contestant(self.player_id, self.version)

    @property
    def estimate(self) -> Estimate | None:
        return None if self.value is None else Estimate(self.value, self.margin)

    @property
    def has_place(self) -> bool:
        return earns_place(self.estimate, self.matches)

    @property
    def has_lapsed(self) -> bool:
        return self.undefended_since is not None and self.undefended_since <= timezone.now() - LAPSES_AFTER
