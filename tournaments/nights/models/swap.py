from django.db import models
from django.utils import timezone

from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import REASON_LENGTH
from tournaments.events.models.sitting import Sitting


class Swap(models.Model):
    """A swap records that two players sat in each other's places after a sitting was published."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="swaps")
    first = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=REASON_LENGTH)
    author = models.ForeignKey(Player, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
