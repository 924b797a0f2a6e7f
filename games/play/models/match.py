import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.rules import dealing
from games.rules.ruleset import Rules


def level_totals() -> list[int]:
    return [0, 0, 0]


class Match(models.Model):
    """A match is a series of rounds played by three seats."""

    class Kind(models.TextChoices):
        PLAYED = "played"
        PAPER = "paper"

    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    class Visibility(models.TextChoices):
        PUBLIC = "public"
        PRIVATE = "private"

    class Lane(models.TextChoices):
        """A lane is the queue on which workers serve the match."""

        LIVE = "live", "People, with or without house bots"
        MIXED = "mixed", "People and remote bots"
        ARENA = "arena", "Bots, some of them remote"
        COMPUTE = "compute", "House bots alone"
        SPARE = "spare", "The ladder, in spare time"

    UNFINISHED = (Status.WAITING, Status.PLAYING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PLAYED)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    options = models.JSONField(help_text="The rules, fully resolved.")
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.PUBLIC)
    ranked = models.BooleanField(default=False, help_text="It counts in a tournament.")
    anonymous = models.BooleanField(default=False, help_text="Who plays is hidden until it ends.")
    hidden = models.BooleanField(
        default=False, help_text="Only its event's directors may know of it, so far."
    )
    frozen = models.BooleanField(
        default=False, help_text="Its bots' versions were fixed ahead, so no suspension keeps one out."
    )
    sealed_until = models.DateTimeField(
        null=True,
        blank=True,
        help_text="Others play the same deal until then, so only its host sees it, and only their own cards.",
    )
    seconds_per_move = models.FloatField(null=True, blank=True)
    bank_seconds = models.FloatField(default=0)
    think_ms = models.PositiveIntegerField(
        null=True, blank=True, help_text="An uploaded bot's allowance for a move, if not the default."
    )
    seed = models.CharField(max_length=64, blank=True, help_text="Secret until the match ends.")
    first_dealer = models.PositiveSmallIntegerField()
    created_by = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="created_matches"
    )
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    pruned_at = models.DateTimeField(
        null=True, blank=True, help_text="When its cards and moves were removed."
    )
    end_reason = models.CharField(max_length=200, blank=True, help_text="Why it was abandoned.")
    series = models.UUIDField(
        null=True, blank=True, editable=False, help_text="Of a rematch: the match that began the series."
    )

    # These fields are derived from the rounds, and saved with them.
    version = models.PositiveIntegerField(default=0)
    round_number = models.PositiveSmallIntegerField(default=0)
    totals = models.JSONField(default=level_totals)
    winners = models.JSONField(default=list, blank=True)
    awaiting = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="awaiting_matches",
        help_text="Whose move it is, when that move comes through the API.",
    )
    turn_started_at = models.DateTimeField(null=True, blank=True)
    deadline = models.DateTimeField(null=True, blank=True)

    # These fields are for the workers.
    lane = models.CharField(max_length=8, choices=Lane, default=Lane.LIVE)
    account = models.ForeignKey(
        Player,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="Whose share of the workers it uses.",
    )
    queued = models.BooleanField(
        default=False, help_text="All are seated; it starts when its bots have room."
    )
    due_at = models.DateTimeField(null=True, blank=True, help_text="When the sweep next sends a worker.")
    lease_until = models.DateTimeField(null=True, blank=True)
    fence = models.PositiveIntegerField(default=0, help_text="Rises whenever the match changes hands.")
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Leases taken since the last move.")

    class Meta:
        verbose_name_plural = "matches"
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["-created_at"], name="match_newest"),
            models.Index(fields=["status", "ended_at"], name="match_by_status"),
            models.Index(fields=["series"], condition=Q(series__isnull=False), name="match_in_series"),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="match_due"),
            models.Index(
                fields=["lane", "ranked", "created_at"], condition=Q(queued=True), name="match_queued"
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(first_dealer__lte=2), name="match_dealer_is_a_seat"),
            models.CheckConstraint(
                condition=Q(kind="paper", seed="") | (Q(kind="played") & ~Q(seed="")),
                name="match_seeded_if_played",
            ),
            models.CheckConstraint(
                condition=Q(status__in=["waiting", "playing"], ended_at__isnull=True)
                | Q(status__in=["finished", "abandoned"], ended_at__isnull=False),
                name="match_end_is_dated",
            ),
            models.CheckConstraint(
                condition=Q(status="playing") | Q(awaiting__isnull=True, due_at__isnull=True),
                name="match_owes_moves_only_in_play",
            ),
            models.CheckConstraint(
                condition=Q(status="waiting") | Q(queued=False), name="match_queued_if_waiting"
            ),
        ]

    def __str__(self) -> str:
        return f"Match {str(self.id)[:8]}"

    @cached_property
    def rules(self) -> Rules:
        return Rules.restore(self.options)

    @property
    def has_ended(self) -> bool:
        return self.status not in Match.UNFINISHED

    @property
    def is_friendly(self) -> bool:
        """Return whether it is played only to be won. Events, the ladder and the daily deal count points."""
        return not self.ranked and self.sealed_until is None

    @property
    def is_sealed(self) -> bool:
        return self.sealed_until is not None and self.sealed_until > timezone.now()

    @property
    def seed_hash(self) -> str | None:
        return dealing.seed_hash(self.seed) if self.seed else None

    @property
    def awaits_worker(self) -> bool:
        """Return whether a worker must make the next move, and none holds the match."""
        in_play = self.kind == Match.Kind.PLAYED and self.status == Match.Status.PLAYING
        return in_play and self.awaiting_id is None and self.lease_until is None
