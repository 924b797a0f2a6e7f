from datetime import date

from django.db import models
from django.utils import timezone

from games.rules.ruleset import Rules
from tournaments.calendar.dates import Every
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import VENUE_LENGTH, Tournament

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
NEVER = "never"
FREQUENCIES = {
    Every.WEEK.value: "Every week",
    Every.FORTNIGHT.value: "Every two weeks",
    Every.MONTH.value: "Once a month",
    NEVER: "Only when we plan one",
}


class UsualNight(models.Model):
    """A usual night holds the terms with which a club's nights are made.

    Its day and time are in the club's time zone.
    """

    club = models.OneToOneField(Club, models.CASCADE, related_name="usual_night")
    first_on = models.DateField(help_text="A day on which it falls. Later ones are counted from it.")
    every = models.CharField(max_length=10, choices=FREQUENCIES, default=Every.WEEK.value)
    time = models.TimeField()
    kind = models.CharField(max_length=8, default=Tournament.Kind.PAPER.value)
    options = models.JSONField(help_text="The rules, fully resolved.")
    planned_sittings = models.PositiveIntegerField()
    venue = models.CharField(max_length=VENUE_LENGTH, blank=True)
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="+")
    players_report = models.BooleanField(default=False)
    planned_until = models.DateField(
        null=True,
        blank=True,
        help_text="The last day that was planned, so that a deleted night stays deleted.",
    )
    saved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"The usual night of {self.club}"

    @property
    def rules(self) -> Rules:
        return Rules.restore(self.options)

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self.options = rules.document

    @property
    def day(self) -> str:
        return WEEKDAYS[self.first_on.weekday()]

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.club.zone)


class Reply(models.Model):
    """A reply is a member's answer to whether they are coming to a night.

    It is deleted with the membership.
    """

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="replies", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="replies")
    coming = models.BooleanField()
    answered_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "replies"
        constraints = [models.UniqueConstraint(fields=["tournament", "member"], name="reply_once_per_member")]

    def __str__(self) -> str:
        return f"{self.member}: {'yes' if self.coming else 'no'}"
