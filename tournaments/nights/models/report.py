from functools import cached_property

from django.db import models
from django.utils import timezone

from games.accounts.models import Player
from games.rules.paper import PaperMatch
from tournaments.events.models.result import REASON_LENGTH
from tournaments.events.models.sitting import Table


class Report(models.Model):
    """A report gives a paper match's scores. The latest report of each match is the one in force."""

    class Status(models.TextChoices):
        UNFINISHED = "unfinished"
        UNCONFIRMED = "unconfirmed"
        COUNTED = "counted"

    table = models.ForeignKey(Table, models.CASCADE, related_name="reports", db_index=False)
    revision = models.PositiveIntegerField(help_text="Counts all of the table's reports.")
    match_number = models.PositiveSmallIntegerField(default=1)
    positions = models.JSONField(help_text="By seat, the position at the table of whoever sat there.")
    written = models.JSONField(help_text="The rounds, or the totals.")
    status = models.CharField(max_length=12, choices=Status)
    author = models.ForeignKey(Player, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    confirmed_by = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    disputed = models.BooleanField(
        default=False,
        help_text="Its author objects to another player's scores, so a director must settle them.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["revision"]
        constraints = [models.UniqueConstraint(fields=["table", "revision"], name="report_once_per_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision}"

    @cached_property
    def paper(self) -> PaperMatch:
        return PaperMatch.restore(self.written)
