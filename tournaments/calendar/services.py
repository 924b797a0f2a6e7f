"""Planning a club's year: repeating, copying and deleting nights."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import formats, timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.calendar.dates import Every, Holiday, repeats
from tournaments.clubs.services import clubs
from tournaments.events.access import check_directs
from tournaments.events.dated_names import day_of, name_of_copy
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle, tournaments

FURTHEST = timedelta(days=400)
_COPIED = (
    *("club", "season", "visibility", "kept_private", "ranking", "tie_breaks", "rules", "planned_sittings"),
    *("seconds_per_move", "bank_seconds", "players_report", "venue"),
)


@transaction.atomic
def copy(night: Tournament, *, by: Player, name: str = "", starts_at: datetime | None = None) -> Tournament:
    """Make another night on the same terms, with nobody entered and no notice."""
    check_directs(night, by=by)
    if night.is_arena:
        raise ConflictError("An arena is not copied or repeated. Make a schedule instead.", code="arena")
    terms: dict[str, Any] = {each: getattr(night, each) for each in _COPIED}
    name = name or name_of_copy(night.name, day_of(starts_at, night.club) if starts_at else None)
    return tournaments.create(night.kind, by=by, name=name, starts_at=starts_at, **terms)


class PlannedDate(NamedTuple):
    starts_at: datetime
    """This is in the club's time zone."""
    left_out: str | None

    @property
    def label(self) -> str:
        return formats.date_format(self.starts_at, "D j M Y")


def dates_of_repeats(
    night: Tournament,
    every: Every,
    until: date,
    *,
    holidays: Sequence[Holiday] = (),
    time_zone: str = "",
    at: time | None = None,
    by: Player,
) -> list[PlannedDate]:
    """Return what `repeat` would do with each date to come, without changing anything."""
    check_directs(night, by=by)
    first = night.starts_at or night.started_at
    if night.club is None or first is None:
        raise ConflictError(
            "Only a club's night that has a starting time can be repeated.", code="cannot_repeat"
        )
    now, zone = timezone.now(), ZoneInfo(time_zone) if time_zone else night.club.zone
    if at:
        first = datetime.combine(first.astimezone(zone).date(), at, zone)
    elif night.starts_at is None:
        detail = "This night was started by hand. Say at what time the others start."
        raise InvalidError(detail, code="needs_time", attr="time")
    if until > (max(now, first) + FURTHEST).date():
        raise InvalidError("Plan at most 13 months ahead.", code="too_far", attr="until")
    planned = night.club.tournaments.exclude(kind=Tournament.Kind.ARENA).filter(
        starts_at__gt=now, season=night.season
    )
    taken = {each.astimezone(zone).date() for each in planned.values_list("starts_at", flat=True) if each}
    wanted = {each for each in repeats(first, every, until, zone, holidays) if each > now}
    if not wanted:
        raise InvalidError(
            "No night would fall between now and then. Give a later date.", code="no_dates", attr="until"
        )
    return [
        PlannedDate(each, "planned" if each.date() in taken else None if each in wanted else "holiday")
        for each in repeats(first, every, until, zone, ())
        if each > now
    ]


@transaction.atomic
def repeat(
    night: Tournament,
    every: Every,
    until: date,
    *,
    holidays: Sequence[Holiday] = (),
    time_zone: str = "",
    at: time | None = None,
    by: Player,
) -> list[Tournament]:
    """Copy a night to each coming date that has no night yet, so that asking twice is safe."""
    check_directs(night, by=by)
    if night.club:
        clubs.lock(night.club)
        if time_zone:
            clubs.change_club(night.club, {"time_zone": time_zone}, by=by)
    dates = dates_of_repeats(night, every, until, holidays=holidays, time_zone=time_zone, at=at, by=by)
    return [copy(night, starts_at=each.starts_at, by=by) for each in dates if not each.left_out]


@transaction.atomic
def delete(tournament: Tournament, *, by: Player) -> None:
    check_directs(tournament, by=by)
    tournament = lifecycle.lock(tournament)
    has_scores = any(
        model.objects.filter(entry__tournament=tournament).exists() for model in (Result, Penalty)
    )
    if has_scores or tournament.sittings.exclude(published_at=None).exists():
        raise ConflictError(f"{tournament} has begun, so it can only be cancelled.", code="already_started")
    tournament.delete()
