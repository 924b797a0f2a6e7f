"""Changing a club's usual night, and carrying a change to the nights that are planned."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club
from tournaments.clubs.services import clubs
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings, tournaments
from tournaments.week.models import WEEKDAYS, UsualNight
from tournaments.week.queries.usual_night import TERMS, days_until, nights_of, season_for, usual_night_of
from tournaments.week.services import planning

_CARRIED = (*TERMS, "ranking", "tie_breaks", "visibility", "seconds_per_move", "bank_seconds")


@transaction.atomic
def change_usual_night(club: Club, values: Mapping[str, Any], *, later_nights: bool, by: Player) -> None:
    """Save the usual night, and plan the next night.

    With `later_nights`, the nights already planned on its weekday change too.
    """
    check_directs_club(club, by=by)
    clubs.lock(club)
    if "time_zone" in values:
        clubs.change_club(club, {"time_zone": values["time_zone"]}, by=by)
    usual = usual_night_of(club)
    usual.season = season_for(usual)
    planned = _planned_on(club, usual.first_on.weekday(), after=timezone.now()) if later_nights else []
    changes = {
        name: values[name] for name in TERMS if name in values and values[name] != getattr(usual, name)
    }
    at = values["time"] if values.get("time", usual.time) != usual.time else None
    shift = _move_day(usual, values, planned)
    _carry(planned, changes, shift=shift, at=at, by=by)
    _save(usual, changes | {name: values[name] for name in ("time", "every") if name in values})
    planning.plan_next(usual, by=by)


@transaction.atomic
def change_from(night: Tournament, values: Mapping[str, Any], *, by: Player) -> Tournament:
    """Change a night and the club's later nights on the same weekday.

    If the usual night falls on that weekday, it changes too.
    """
    check_directs(night, by=by)
    club, start = night.club, night.starts_at or night.started_at
    if club is None or start is None or night.is_arena:
        detail = "Only a club's night that has a starting time has later nights."
        raise ConflictError(detail, code="no_later_nights", attr="later_nights")
    clubs.lock(club)
    old = start.astimezone(club.zone)
    new = (values.get("starts_at") or old).astimezone(club.zone)
    shift, at = new.date() - old.date(), new.time() if new.time() != old.time() else None
    later = _planned_on(club, old.weekday(), after=max(start, timezone.now()))
    changes = {name: values[name] for name in _CARRIED if name in values}
    _leave_season(later, changes, by)
    night = tournaments.change(night, **values, by=by)
    _carry(later, changes, shift=shift, at=at, by=by)
    usual = usual_night_of(club)
    if usual.pk and usual.first_on.weekday() == old.weekday():
        _shift(usual, shift)
        usual.time = usual.time if at is None else at
        _save(usual, {name: value for name, value in changes.items() if name in TERMS})
    return night


def _planned_on(club: Club, weekday: int, *, after: datetime) -> list[Tournament]:
    """Return the nights on a weekday that are yet to be drawn, soonest first."""
    ahead = nights_of(club).filter(status=Tournament.Status.OPEN, starts_at__gt=after, sittings=None)
    return [night for night in ahead.order_by("starts_at") if _start_of(night).weekday() == weekday]


def _move_day(usual: UsualNight, values: Mapping[str, Any], planned: Sequence[Tournament]) -> timedelta:
    """Put the usual night on the day that was asked for, and return how far the planned nights move."""
    soonest = _start_of(planned[0]).date() if planned else None
    if day := values.get("next_on"):
        if not usual.today <= day <= usual.today + timedelta(days=366):
            raise InvalidError("Choose a day in the next twelve months.", code="invalid", attr="next_on")
    elif values.get("day", usual.day) == usual.day:
        return timedelta()
    else:
        # A planned night moves to the nearest date on the new weekday, unless that is today or has passed.
        earliest = (
            max(soonest - timedelta(days=3), usual.today + timedelta(days=1)) if soonest else usual.today
        )
        day = earliest + days_until(WEEKDAYS.index(values["day"]), earliest)
    shift = day - soonest if soonest else timedelta()
    _shift(usual, shift)
    usual.first_on = day
    return shift


def _shift(usual: UsualNight, shift: timedelta) -> None:
    usual.first_on += shift
    if usual.planned_until:
        usual.planned_until += shift


def _leave_season(nights: Sequence[Tournament], changes: Mapping[str, Any], by: Player) -> None:
    """Take the nights out of their seasons if the rules are changing. `_carry` puts them back.

    A season's nights must score on one scale, so they could not change one at a time while in it.
    """
    if "rules" in changes:
        for night in nights:
            tournaments.change(night, season=None, by=by)


def _carry(
    nights: Sequence[Tournament], changes: Mapping[str, Any], *, shift: timedelta, at: time | None, by: Player
) -> None:
    _leave_season(nights, changes, by)
    for night in nights:
        start = _start_of(night) + shift
        start = start if at is None else datetime.combine(start.date(), at, start.tzinfo)
        values = {"season": night.season, **changes, "starts_at": start}
        if "kind" in values and night.entries.exists():
            del values["kind"]  # Bots may have entered, and they cannot play on paper.
        tournaments.change(night, **values, by=by)


def _save(usual: UsualNight, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        setattr(usual, name, value)
    if usual.season:
        event_settings.check_fits(Tournament(club=usual.club, options=usual.options), usual.season)
    usual.saved_at = timezone.now()
    usual.save()


def _start_of(night: Tournament) -> datetime:
    assert night.starts_at is not None
    assert night.club is not None
    return night.starts_at.astimezone(night.club.zone)
