import json

from django.db import models
from django.db.models import Q
from django.utils import timezone

from bots.kinds.answers import DETAIL_LENGTH, NOTE_LENGTH, OK
from bots.kinds.asked import decisions_asked
from bots.workshop.models.bot import Bot, Version
from games.play.models.match import Match
from games.rules.observation import Observation
from games.rules.ruleset import Rules

CALLS_KEPT = 200
"""Each bot keeps this many successful calls, and as many failed ones."""


class Call(models.Model):
    """A call logs a recent request to a webhook or uploaded bot, or a move by a polling bot.

    Only the bot's owner sees it.
    """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="calls", db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="calls", db_index=False)
    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    match_version = models.PositiveIntegerField()
    decision = models.CharField(max_length=10, blank=True, help_text="Its type, or `wake`.")
    request = models.TextField(blank=True, help_text="The body that was sent.")
    reply = models.TextField(blank=True, help_text="The start of the body that came back.")
    status = models.PositiveSmallIntegerField(null=True, blank=True)
    elapsed_ms = models.PositiveBigIntegerField(null=True, blank=True)
    verdict = models.CharField(max_length=20)
    detail = models.CharField(max_length=DETAIL_LENGTH, blank=True)
    note = models.CharField(max_length=NOTE_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    output = models.TextField(blank=True, default="", help_text="What an uploaded bot printed.")
    traceback = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["bot", "-id"], name="call_newest_by_bot")]

    def __str__(self) -> str:
        return f"Call {self.pk}: {self.verdict}"

    @property
    def observation(self) -> Observation | None:
        """Return the parsed request, or None for a polling bot's move."""
        return json.loads(self.request) if self.request else None

    @property
    def choice(self) -> list[str] | None:
        """Return the bot's choice, or None if it was not legal or the stored reply was cut short."""
        try:
            return list(json.loads(self.reply)["choice"]) if self.verdict == OK else None
        except (ValueError, KeyError, TypeError):
            return None


class Check(models.Model):
    """A check is a trial of one version on sample positions."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="checks")
    due_at = models.DateTimeField(null=True, blank=True, help_text="Set until a worker has run it.")
    passed = models.BooleanField(
        null=True,
        blank=True,
        help_text="Under the standard rules, or those of an event that the bot entered.",
    )
    answered = models.CharField(
        max_length=100, blank=True, default="", help_text="The decision types that it got right, with spaces."
    )
    findings = models.JSONField(default=list, blank=True)
    seconds_per_move = models.FloatField(null=True, blank=True, help_text="The clock that it was held to.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="check_due")]

    def __str__(self) -> str:
        return f"Check of {self.version}"

    @property
    def first_failure(self) -> str:
        return next((each["detail"] for each in self.findings if each["verdict"] != OK), "")

    def unanswered(self, rules: Rules) -> list[str]:
        """Return the decision types that these rules ask for and that the version did not get right."""
        return sorted(decisions_asked(rules) - set(self.answered.split()))


def passes_under(rules: Rules) -> Q:
    """Select the checks that got right every type of decision that these rules ask for."""
    return Q(*(("answered__contains", name) for name in sorted(decisions_asked(rules))))
