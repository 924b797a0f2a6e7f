"""A club's usual night, and the dates on which it falls."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.rules.ruleset import Rules, resolve
from games.web.refusals import ForbiddenError
from tournaments.calendar.dates import Every, repeats
from tournaments.clubs.models.club import Club
from tournaments.clubs.queries.clubs import ClubInfo
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import scale_of
from tournaments.events.services.event_settings import season_rules
from tournaments.week.length import USUAL_SITTINGS, minutes_for
from tournaments.week.models import NEVER, UsualNight

USUAL_TIME = time(19, 30)
TERMS = ("kind", "rules", "planned_sittings", "venue", "season", "players_report")
"""A night takes these fields from the usual night. They have the same names in both."""
_LONGEST_GAP = timedelta(days=40)


@dataclass(frozen=True)
class UsualNightInfo:
    is_set: bool
    day: str
    time: time
    every: str
    next_on: date
    kind: str
    rules: Rules
    sittings: int
    minutes: int
    venue: str
    season: int | None
    players_report: bool


def get_usual_night(club: ClubInfo) -> UsualNightInfo:
    """Return the usual night if the viewer is a member or director of the club, and refuse anyone else."""
    if not club.is_inside:
        raise ForbiddenError(f"Only {club.name} may see its usual night.", code="not_member")
    return describe_usual_night(usual_night_of(club.model))


def describe_usual_night(usual: UsualNight) -> UsualNightInfo:
    season = season_for(usual) if usual.club_id else None
    return UsualNightInfo(
        is_set=usual.pk is not None,
        day=usual.day,
        time=usual.time,
        every=usual.every,
        next_on=next_start(usual).date(),
        kind=usual.kind,
        rules=usual.rules,
        sittings=usual.planned_sittings,
        minutes=minutes_for(usual.rules, usual.planned_sittings),
        venue=usual.venue,
        season=season.pk if season else None,
        players_report=usual.players_report,
    )


def nights_of(club: Club) -> QuerySet[Tournament]:
    return club.tournaments.exclude(kind=Tournament.Kind.ARENA)


def nights_on(club: Club, day: date) -> QuerySet[Tournament]:
    first, last = (datetime.combine(day, edge, club.zone) for edge in (time.min, time.max))
    return nights_of(club).alias(start=Coalesce("starts_at", "started_at")).filter(start__range=(first, last))


def first_usual_night(club: Club) -> UsualNight:
    """Return the unsaved usual night of a club that has had no night."""
    return UsualNight(
        club=club,
        first_on=timezone.localdate(timezone=club.zone),
        time=USUAL_TIME,
        options=resolve().document,
        planned_sittings=USUAL_SITTINGS,
    )


def usual_night_of(club: Club) -> UsualNight:
    """Return the club's saved usual night, or else an unsaved one copied from the night made last."""
    if saved := UsualNight.objects.filter(club=club).select_related("season").first():
        saved.club = club
        return saved
    usual = first_usual_night(club)
    if last := nights_of(club).exclude(status=Tournament.Status.CANCELLED).first():
        for name in TERMS:
            setattr(usual, name, getattr(last, name))
        if last.starts_at:
            start = last.starts_at.astimezone(club.zone)
            usual.first_on, usual.time = usual.today + days_until(start.weekday(), usual.today), start.time()
    return usual


def days_until(weekday: int, day: date) -> timedelta:
    return timedelta(days=(weekday - day.weekday()) % 7)


def terms_of(usual: UsualNight) -> dict[str, Any]:
    return {name: getattr(usual, name) for name in TERMS} | {"season": season_for(usual)}


def season_for(usual: UsualNight) -> Season | None:
    """Return the usual night's season.

    If that has finished, return the newest open season whose scores are on the same scale.
    """
    if usual.pk and usual.season is None:
        return None
    if usual.season and not usual.season.finished:
        return usual.season
    for season in usual.club.seasons.filter(finished=False):
        rules = season_rules(season)
        if rules is None or scale_of(rules) == scale_of(usual.rules):
            return season
    return None


def next_start(usual: UsualNight, *, after: date | None = None) -> datetime:
    """Return when the usual night next starts, in the club's time zone.

    With `after`, the start is on a later day than that.
    """
    zone, now = usual.club.zone, timezone.now()
    first = datetime.combine(usual.first_on, usual.time, zone)
    every = Every.WEEK if usual.every == NEVER else Every(usual.every)
    until = max(usual.today, usual.first_on, after or date.min) + _LONGEST_GAP
    starts = [first, *repeats(first, every, until, zone, ())]
    return next(start for start in starts if start > now and start.date() > (after or date.min))
