from dataclasses import fields

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from games.rules.clock import SeatClock

CLOCK_FIELDS = tuple(field.name for field in fields(SeatClock))


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField()
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="seats", help_text="Empty while open."
    )
    accepted = models.BooleanField(default=False)
    invitation = models.CharField(max_length=32, blank=True, help_text="The secret that takes an open seat.")
    used_invitation = models.CharField(
        max_length=32, blank=True, editable=False, help_text="Kept so that a second visit can be explained."
    )
    driven = models.BooleanField(default=False, help_text="A worker asks for its moves; the API takes none.")
    borrowed = models.BooleanField(
        default=False, help_text="Its bot plays for the host, and is in none of its owner's quotas or logs."
    )
    away = models.BooleanField(default=False, help_text="The stand-in moves for it, without waiting.")

    move_ms = models.PositiveIntegerField(null=True, blank=True)
    bank_ms = models.PositiveIntegerField(default=0)
    last_time_ms = models.PositiveBigIntegerField(null=True, blank=True)
    last_fault = models.JSONField(null=True, blank=True)
    faults_running = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint(fields=["match", "index"], name="seat_once_per_match"),
            models.CheckConstraint(condition=Q(index__lte=2), name="seat_index_in_range"),
            models.CheckConstraint(
                condition=Q(player__isnull=False) | Q(accepted=False), name="seat_accepted_by_someone"
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.index}"

    @property
    def clock(self) -> SeatClock:
        """Return a copy of the seat's clock. Assign it back to keep a change."""
        return SeatClock(**{name: getattr(self, name) for name in CLOCK_FIELDS})

    @clock.setter
    def clock(self, clock: SeatClock) -> None:
        for name in CLOCK_FIELDS:
            setattr(self, name, getattr(clock, name))


class Fault(models.Model):
    """A fault records a turn that a player failed.

    It is saved with the move that the stand-in made instead.
    """

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="faults", db_index=False)
    match_version = models.PositiveIntegerField(help_text="The version that went unanswered.")
    round_number = models.PositiveSmallIntegerField()
    cause = models.CharField(max_length=20)
    detail = models.CharField(max_length=300, help_text="May name cards, so it is for the seat alone.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["seat", "match_version"], name="fault_once_per_turn")]

    def __str__(self) -> str:
        return self.cause
