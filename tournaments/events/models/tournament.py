from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.play.models.match import Match
from tournaments.clubs.models.club import NOTICE_LENGTH
from tournaments.events.models.event import Competition, Visibility
from tournaments.events.models.schedule import Schedule

VENUE_LENGTH = 200
_LEAST_TIME_TO_CHECK_IN = timedelta(hours=6)


class Tournament(Competition):
    class Kind(models.TextChoices):
        ARENA = "arena", "Arena: bots, seated and played by the workers"
        ONLINE = "online", "Online: people and bots, seated by a director"
        PAPER = "paper", "Paper: real cards at real tables"

    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    UNFINISHED = (Status.OPEN, Status.RUNNING, Status.PAUSED)

    kind = models.CharField(max_length=8, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    players_report = models.BooleanField(
        default=False, help_text="On paper, a player may enter the table's scores, for another to confirm."
    )
    notice = models.TextField(max_length=NOTICE_LENGTH, blank=True)
    notice_is_public = models.BooleanField(default=False)
    venue = models.CharField(max_length=VENUE_LENGTH, blank=True, default="", db_default="")
    times_revised = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="Calendars keep the copy with the highest count."
    )
    revised_at = models.DateTimeField(null=True, blank=True, editable=False)
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Empty waits for a director.")
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    end_reason = models.CharField(max_length=200, blank=True, help_text="Why it was cancelled.")
    schedule = models.ForeignKey(
        Schedule, models.SET_NULL, null=True, blank=True, related_name="tournaments", db_index=False
    )
    slot = models.DateTimeField(null=True, blank=True, help_text="The schedule's slot that it fills.")
    matches_drawn = models.PositiveIntegerField(default=0, help_text="An arena's matches made so far.")
    matches_ended = models.PositiveIntegerField(default=0, help_text="Those of them that are over.")
    matches_planned = models.PositiveIntegerField(default=0, help_text="All that an arena will play.")
    published_at = models.DateTimeField(null=True, blank=True, help_text="When hidden results were shown.")

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "starts_at"], name="tournament_by_status")]
        constraints = [
            models.UniqueConstraint(fields=["schedule", "slot"], name="tournament_once_per_slot"),
            models.CheckConstraint(condition=Q(planned_sittings__gte=1), name="tournament_has_sittings"),
            models.CheckConstraint(
                condition=Q(status__in=["open", "running", "paused"], ended_at__isnull=True)
                | Q(status__in=["finished", "cancelled"], ended_at__isnull=False),
                name="tournament_end_is_dated",
            ),
        ]

    @property
    def has_ended(self) -> bool:
        return self.status not in Tournament.UNFINISHED

    @property
    def counting_season_id(self) -> int | None:
        """Return the id of the season in which the results count.

        It is None while the tournament is cancelled or its results are hidden.
        """
        return None if self.status == Tournament.Status.CANCELLED or self.results_hidden else self.season_id

    @property
    def is_planned_night(self) -> bool:
        """Return whether this is a club's night with a date.

        Such nights have a larger quota, since workers never run them.
        """
        return not self.is_arena and self.club_id is not None and self.starts_at is not None

    @property
    def is_arena(self) -> bool:
        return self.kind == Tournament.Kind.ARENA

    @property
    def is_contest(self) -> bool:
        return super().is_contest or self.published_at is not None

    @property
    def match_visibility(self) -> str:
        public = self.visibility == Visibility.PUBLIC and not self.results_hidden
        return Match.Visibility.PUBLIC if public else Match.Visibility.PRIVATE

    @property
    def check_in_opens_at(self) -> datetime | None:
        """Return when players may first check themselves in.

        That is on the day, and at least six hours before the start.
        """
        if self.starts_at is None:
            return None
        local = timezone.localtime(self.starts_at, self.club.zone if self.club else None)
        return min(local.replace(hour=0, minute=0, second=0, microsecond=0), local - _LEAST_TIME_TO_CHECK_IN)

    @property
    def check_in_is_open(self) -> bool:
        if self.status != Tournament.Status.OPEN:
            return True
        return self.check_in_opens_at is None or self.check_in_opens_at <= timezone.now()

    def note_revision(self) -> None:
        """Record that calendars should replace their copy of this locked tournament."""
        self.times_revised, self.revised_at = self.times_revised + 1, timezone.now()
        self.save(update_fields=["times_revised", "revised_at"])

    def unfinished_matches(self) -> models.QuerySet[Match]:
        uncollected = self.table_matches.filter(collected=False).values("match")
        return Match.objects.filter(pk__in=uncollected, kind=Match.Kind.PLAYED, ended_at=None)
