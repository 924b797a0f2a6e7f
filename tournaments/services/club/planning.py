"""Planning a club's year: repeating, copying and deleting nights."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import formats, timezone

from games.accounts.models import NAME_LENGTH, Player
from games.refusals import ConflictError, InvalidError
from tournaments.access import check_directs
from tournaments.dates import Every, Holiday, repeats
from tournaments.models import Penalty, Result, Tournament
from tournaments.services import lifecycle, tournaments
from tournaments.services.club import clubs

FURTHEST = timedelta(days=400)
_COPIED = (
    *("club", "season", "visibility", "ranking", "tie_breaks", "rules", "planned_sittings"),
    *("seconds_per_move", "bank_seconds", "players_report"),
)
_COPY = ", copy"
_DATE_IN_A_NAME = re.compile(r", (\d{1,2} [A-Z][a-z]{2} \d{4}|copy)$")


@transaction.atomic
def copy(night: Tournament, *, by: Player, name: str = "", starts_at: datetime | None = None) -> Tournament:
    """Another night on the same terms, with nobody entered and no notice."""
    check_directs(night, by=by)
    if night.is_arena:
        raise ConflictError("An arena is not copied or repeated. Make a schedule instead.", code="arena")
    terms: dict[str, Any] = {each: getattr(night, each) for each in _COPIED}
    return tournaments.create(
        night.kind, by=by, name=name or _dated_name(night, starts_at), starts_at=starts_at, **terms
    )


@transaction.atomic
def repeat(
    night: Tournament,
    every: Every,
    until: date,
    *,
    holidays: Sequence[Holiday] = (),
    time_zone: str = "",
    by: Player,
) -> list[Tournament]:
    """Copies on each date to come that has no night yet, so sending this twice is safe."""
    check_directs(night, by=by)
    first = night.starts_at or night.started_at
    if night.club is None or first is None:
        raise ConflictError(
            "Only a club's night that has a starting time can be repeated.", code="cannot_repeat"
        )
    now, club = timezone.now(), night.club
    if until > (max(now, first) + FURTHEST).date():
        raise InvalidError("Plan at most 13 months ahead.", code="too_far", attr="until")
    clubs.lock(club)
    if time_zone:
        clubs.change_club(club, {"time_zone": time_zone}, by=by)
    planned = club.tournaments.exclude(kind=Tournament.Kind.ARENA).filter(
        starts_at__gt=now, season=night.season
    )
    taken = {
        each.astimezone(club.zone).date() for each in planned.values_list("starts_at", flat=True) if each
    }
    starts = [each for each in repeats(first, every, until, club.zone, holidays) if each > now]
    if not starts:
        raise InvalidError(
            "No night would fall between now and then. Give a later date.", code="no_dates", attr="until"
        )
    return [copy(night, starts_at=each, by=by) for each in starts if each.date() not in taken]


@transaction.atomic
def delete(tournament: Tournament, *, by: Player) -> None:
    check_directs(tournament, by=by)
    tournament = lifecycle.lock(tournament)
    has_figures = any(
        model.objects.filter(entry__tournament=tournament).exists() for model in (Result, Penalty)
    )
    if has_figures or tournament.sittings.exclude(published_at=None).exists():
        raise ConflictError(f"{tournament} has begun, so it can only be cancelled.", code="already_started")
    tournament.delete()


def _dated_name(night: Tournament, starts_at: datetime | None) -> str:
    zone = night.club.zone if night.club else timezone.get_default_timezone()
    ending = formats.date_format(starts_at.astimezone(zone), ", j M Y") if starts_at else _COPY
    return _DATE_IN_A_NAME.sub("", night.name)[: NAME_LENGTH - len(ending)] + ending
