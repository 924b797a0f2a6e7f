import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import HANDLE_LENGTH, Player
from games.play.models.match import Match
from tournaments.daily import deal


class Day(models.Model):
    """One day's deal. It is made when the first player starts it."""

    date = models.DateField(primary_key=True)
    ends_at = models.DateTimeField()
    seed = models.CharField(max_length=64, editable=False, help_text="Secret until the day ends.")
    par = models.SmallIntegerField(help_text="What the ladder's zero scores in the players' seat.")
    best_bot = models.CharField(max_length=HANDLE_LENGTH, blank=True, help_text="Empty until it has played.")
    best_bot_score = models.SmallIntegerField(null=True, blank=True)
    best_bot_due_at = models.DateTimeField(
        null=True, blank=True, default=timezone.now, db_index=True, help_text="When a worker is next sent."
    )

    def __str__(self) -> str:
        return f"Daily deal of {self.date}"

    @property
    def has_ended(self) -> bool:
        return self.ends_at <= timezone.now()


class Attempt(models.Model):
    """An attempt is a player's one try at a day's deal.

    It has the worst possible score until it is finished.
    """

    class Status(models.TextChoices):
        PLAYING = "playing"
        FINISHED = "finished"
        UNFINISHED = "unfinished"

    day = models.ForeignKey(Day, models.CASCADE, related_name="attempts", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="daily_attempts", db_index=False)
    match = models.OneToOneField(Match, models.PROTECT, related_name="daily_attempt")
    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING)
    score = models.SmallIntegerField()
    ranked = models.BooleanField(help_text="It was not begun by a guest.")
    listed = models.BooleanField(default=False, help_text="It is ranked, and its player has a Listing.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "day"], name="attempt_once_per_day"),
            models.CheckConstraint(
                condition=Q(ranked=True) | Q(listed=False), name="attempt_listed_if_ranked"
            ),
        ]
        indexes = [
            models.Index(fields=["day", "-score", "id"], condition=Q(listed=True), name="attempt_listed"),
            models.Index(fields=["day"], condition=Q(status="playing"), name="attempt_playing"),
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.day_id}"

    def outcome(self) -> tuple[str, int]:
        """Return this attempt's status and score, as worked out from its match now.

        The stored status and score catch up a moment later.
        """
        ended_at = self.match.ended_at
        if self.match.status == Match.Status.FINISHED and ended_at and ended_at < self.day.ends_at:
            return Attempt.Status.FINISHED, self.match.totals[deal.SEAT]
        is_over = self.match.has_ended or self.day.has_ended
        return (Attempt.Status.UNFINISHED if is_over else Attempt.Status.PLAYING), deal.WORST_SCORE


class ScoreCount(models.Model):
    """The number of a day's ranked attempts that have one score. Ranks are computed from these few rows."""

    day = models.ForeignKey(Day, models.CASCADE, related_name="counts", db_index=False)
    score = models.SmallIntegerField()
    players = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "score"], name="score_counted_once_per_day")]

    def __str__(self) -> str:
        return f"{self.players} on {self.score}"


class Listing(models.Model):
    """A listing records a player's choice to appear in the public list."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="daily_listing")

    def __str__(self) -> str:
        return str(self.player)


def new_key() -> str:
    return secrets.token_urlsafe(18)


class Challenge(models.Model):
    """A challenge is an offer to play one seat's cards of a finished match.

    Whoever has the key may accept it.
    """

    key = models.CharField(max_length=32, unique=True, default=new_key, editable=False)
    match = models.OneToOneField(Match, models.CASCADE, related_name="challenge")
    seat = models.PositiveSmallIntegerField()
    answers = models.ManyToManyField(
        Match, related_name="answered_challenges", help_text="Each friend's match, which that friend hosts."
    )

    def __str__(self) -> str:
        return f"Challenge from {self.match}"
