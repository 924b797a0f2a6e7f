from typing import Any

from django.db import models
from django.db.models import F, Q

from games.play.models.match import Match
from games.rules.scorecard import RoundResult


class Round(models.Model):
    """A round holds one deal, its moves in order and its result. A paper round has only the result."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    dealer = models.PositiveSmallIntegerField()
    hands = models.JSONField(null=True, blank=True, help_text="By seat, as dealt.")
    kitty = models.JSONField(null=True, blank=True)
    moves = models.JSONField(default=list, blank=True)
    first_version = models.PositiveIntegerField(
        default=0, help_text="The version that its first move answers."
    )
    trump = models.CharField(max_length=6, blank=True)
    bids = models.JSONField(null=True, blank=True)
    meez = models.JSONField(null=True, blank=True)
    targets = models.JSONField(help_text="By seat, after any bid or call.")
    tricks_won = models.JSONField(null=True, blank=True, help_text="Empty until the round is over.")
    scores = models.JSONField(null=True, blank=True)
    last_trick = models.JSONField(null=True, blank=True, help_text="Shown until the next round has a trick.")
    stand_in_seats = models.JSONField(
        default=list, blank=True, help_text="The seats that the stand-in moved for."
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="round_once_per_match"),
            models.CheckConstraint(condition=Q(dealer__lte=2, number__gte=1), name="round_in_range"),
            models.CheckConstraint(
                condition=Q(tricks_won__isnull=True, scores__isnull=True)
                | Q(tricks_won__isnull=False, scores__isnull=False),
                name="round_scored_when_over",
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def result(self) -> RoundResult | None:
        if self.tricks_won is None or self.scores is None:
            return None
        return RoundResult(self.dealer, self.trump or None, self.targets, self.tricks_won, self.scores)

    def document(self) -> dict[str, Any]:
        """Return the round as a record holds it, with every card."""
        names = ("dealer", "hands", "kitty", "moves", "trump", "targets", "tricks_won", "scores")
        return {name: getattr(self, name) for name in names} | {"trump": self.trump or None}


class Exchange(models.Model):
    """An exchange records the cards passed between two seats. It is written when its round ends."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="exchanges", db_index=False)
    giver = models.PositiveSmallIntegerField()
    receiver = models.PositiveSmallIntegerField()
    given = models.JSONField()
    returned = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["round", "giver", "receiver"], name="exchange_once_per_pair"),
            models.CheckConstraint(
                condition=Q(giver__lte=2, receiver__lte=2) & ~Q(giver=F("receiver")),
                name="exchange_between_two_seats",
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.giver} to seat {self.receiver}"
