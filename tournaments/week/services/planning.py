"""This module makes a club's nights from its usual night."""

import logging
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import formats, timezone

from games.accounts.models import Player
from games.web.refusals import InvalidError, RefusalError
from tournaments.clubs.access import banned_clubs, check_directs_club
from tournaments.clubs.models.club import Club
from tournaments.clubs.services import clubs
from tournaments.events.models.sitting import Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import coming
from tournaments.events.services import tournaments
from tournaments.week.models import NEVER, UsualNight
from tournaments.week.queries.usual_night import next_start, nights_of, nights_on, terms_of, usual_night_of

logger = logging.getLogger(__name__)

IDLE_AFTER = timedelta(weeks=10)
"""No more nights are planned for a club that has played none for this long."""


@transaction.atomic
def plan_night(club: Club, day: date, *, at: time | None = None, by: Player, **changes: Any) -> Tournament:
    """Make a night on the usual terms, apart from any `changes`."""
    check_directs_club(club, by=by)
    if time_zone := changes.pop("time_zone", ""):
        clubs.change_club(club, {"time_zone": time_zone}, by=by)
    usual = usual_night_of(club)
    if day < usual.today:
        raise InvalidError(
            "That day has passed. Choose today, or a later day.", code="in_the_past", attr="date"
        )
    return _make(usual, datetime.combine(day, usual.time if at is None else at, club.zone), changes, by)


@transaction.atomic
def run_tonight(club: Club, *, by: Player) -> tuple[Tournament, bool]:
    """Return today's unfinished night, or else a new night that starts now, and whether it is new."""
    check_directs_club(club, by=by)
    clubs.lock(club)
    usual = usual_night_of(club)
    under_way = Q(status=Tournament.Status.RUNNING) | Q(pk__in=nights_on(club, usual.today))
    if night := coming(nights_of(club).filter(under_way)).first():
        return night, False
    return _make(usual, timezone.now().replace(second=0, microsecond=0), {}, by), True


def plan_next(usual: UsualNight, *, by: Player) -> None:
    """Plan the next usual night of a locked club, unless a night is already to come on that weekday."""
    zone = usual.club.zone
    ahead = nights_of(usual.club).filter(status=Tournament.Status.OPEN, starts_at__gt=timezone.now())
    weekdays = {each.astimezone(zone).weekday() for each in ahead.values_list("starts_at", flat=True) if each}
    if usual.every == NEVER or usual.first_on.weekday() in weekdays:
        return
    start = next_start(usual, after=usual.planned_until)
    while nights_on(usual.club, start.date()).exists():
        start = next_start(usual, after=start.date())
    _make(usual, start, {}, by)
    usual.planned_until = start.date()
    usual.save(update_fields=["planned_until"])


def plan_all(club_id: int | None = None) -> None:
    """Plan the next night of each club that is still playing, or of just the club with `club_id`."""
    playing = Club.objects.filter(usual_night__in=_in_use())
    for club in playing.filter(pk=club_id) if club_id else playing:
        director = club.directors.filter(ban=None).order_by("pk").first()
        if director is None:
            continue
        try:
            with transaction.atomic():
                clubs.lock(club)
                plan_next(usual_night_of(club), by=director)
        except RefusalError as refusal:
            logger.info("Could not plan the next night of club %s (%s).", club.pk, refusal.code)


def _in_use() -> QuerySet[UsualNight]:
    since = timezone.now() - IDLE_AFTER
    played = Sitting.objects.filter(tournament__club=OuterRef("club"), published_at__gt=since)
    active = UsualNight.objects.filter(Q(saved_at__gt=since) | Exists(played))
    return active.exclude(every=NEVER).exclude(club__in=banned_clubs())


def _make(usual: UsualNight, start: datetime, changes: dict[str, Any], by: Player) -> Tournament:
    name = formats.date_format(start.astimezone(usual.club.zone), "l j F Y")
    values = {"name": name, **terms_of(usual), **changes}
    return tournaments.create(values.pop("kind"), club=usual.club, starts_at=start, **values, by=by)
