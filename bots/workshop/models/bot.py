from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from bots.kinds import KINDS, kind_for
from bots.kinds.answers import OK
from bots.kinds.base import Kind
from bots.kinds.house import House
from bots.sandbox import bundles
from bots.workshop.models.bundle import Bundle
from games.accounts.models import Player
from games.play.models.seat import Seat
from games.web.outbound.addresses import URL_LENGTH

MOST_MATCHES_AT_ONCE = 32


class Bot(models.Model):
    """A bot is a program that plays. All its versions share one Player, which records its owner."""

    player = models.OneToOneField(Player, models.PROTECT, primary_key=True, related_name="bot")
    description = models.CharField(max_length=500, blank=True)
    current = models.OneToOneField(
        "Version",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="House bots have no versions.",
    )
    signing_secret = models.CharField(max_length=64, blank=True, editable=False)
    max_matches = models.PositiveSmallIntegerField(default=4, help_text="How many it plays at once.")
    forfeits_running = models.PositiveSmallIntegerField(
        default=0, help_text="Ranked matches in a row that the stand-in had to finish."
    )
    suspension = models.CharField(max_length=400, blank=True, help_text="Why it is suspended, if it is.")
    retired_at = models.DateTimeField(null=True, blank=True)
    on_ladder = models.BooleanField(
        null=True, blank=True, help_text="Empty means yes for an upload that is not coursework, and else no."
    )
    skip_forced = models.BooleanField(
        default=False,
        db_default=False,
        help_text="A webhook is not called when it has only one legal choice.",
    )
    woken_at = models.DateTimeField(null=True, blank=True, help_text="When last called ahead of an arena.")

    class Meta:
        ordering = ["player_id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(max_matches__range=(1, MOST_MATCHES_AT_ONCE)), name="bot_max_matches_in_range"
            )
        ]

    def __str__(self) -> str:
        return str(self.player)

    @property
    def kind(self) -> str:
        return House.name if self.current is None else self.current.kind

    @property
    def status(self) -> str:
        return "retired" if self.retired_at else "suspended" if self.suspension else "active"


class Version(models.Model):
    """A version is one release of a bot.

    It never changes, so that results stay with the code that earned them.
    """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, help_text="Its name in the registry of kinds.")
    label = models.CharField(max_length=100, blank=True)
    url = models.CharField(max_length=URL_LENGTH, blank=True, help_text="Private. Empty for a polling bot.")
    created_at = models.DateTimeField(default=timezone.now)
    restored_at = models.DateTimeField(null=True, blank=True, help_text="When its owner went back to it.")
    new_address = models.BooleanField(
        default=False, help_text="It moves the bot to another URL, so it plays only once it passes its check."
    )
    bundle = models.ForeignKey(
        Bundle, models.PROTECT, null=True, blank=True, related_name="versions", help_text="An upload's code."
    )

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["bot", "number"], name="version_numbered_once")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version cannot be changed. Add another.")
        self.kind = self.kind or kind_for(self.url).name
        super().save(*args, **kwargs)

    def load(self) -> Kind:
        """Return this version as a bot that can be asked for moves or checked."""
        return KINDS[self.kind].of(self)

    def move_times_ms(self, count: int) -> list[int]:
        """Return how long this version's latest logged moves took.

        Failed moves and hidden matches are left out.
        """
        moves = self.bot.calls.filter(version=self, verdict=OK, elapsed_ms__isnull=False, match__hidden=False)
        times = moves.exclude(decision="wake").values_list("elapsed_ms", flat=True)
        return [time or 0 for time in times[:count]]

    def playable_bundle(self) -> bundles.Bundle | None:
        return self.bundle.load() if settings.UPLOADS and self.bundle else None


class Pin(models.Model):
    """A pin records which version plays a seat. It is fixed when the seat is given."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="pin")
    version = models.ForeignKey(Version, models.PROTECT, related_name="pins")
    woken = models.BooleanField(default=False, help_text="It has had its wake-up call.")
    runner = models.CharField(
        max_length=16, blank=True, default="", help_text="The version of the runner that played an upload."
    )
    release = models.CharField(
        max_length=40, blank=True, default="", help_text="The version of sgtmajor that played an upload."
    )

    def __str__(self) -> str:
        return f"{self.version} in {self.seat}"
