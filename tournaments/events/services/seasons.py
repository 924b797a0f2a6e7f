"""Making, changing and deleting seasons."""

from typing import Any

from django.db import transaction

from games.accounts.models import Player
from games.accounts.services import limits
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.event import Ranking
from tournaments.events.models.season import Season
from tournaments.events.services import event_settings
from tournaments.events.signals import season_finished

_RANKED_BY = ("ranking", "tie_breaks", "best_of", "minimum_attendance")


@transaction.atomic
def create(*, by: Player, **values: Any) -> Season:
    limits.check_quota("seasons", by, held=Season.objects.filter(created_by=by))
    if values.get("club") or values.get("best_of"):
        # Rank by placing by default, since placing points only add to a score. Ranked by points, a losing
        # night would lower it.
        values.setdefault("ranking", Ranking.PLACING)
    return _apply(Season(created_by=by), values, by=by)


@transaction.atomic
def change(season: Season, *, by: Player, **values: Any) -> Season:
    values = event_settings.with_visibility(values, season.club)
    return _apply(_lock_to_direct(season, by=by), values, by=by)


@transaction.atomic
def delete(season: Season, *, by: Player) -> None:
    season = _lock_to_direct(season, by=by)
    if season.tournaments.exists() or season.schedules.exists():
        detail = "This season has tournaments or schedules. Take them out of it first."
        raise ConflictError(detail, code="season_in_use")
    season.delete()


def _lock_to_direct(season: Season, *, by: Player) -> Season:
    check_directs(season, by=by)
    return Season.objects.select_for_update().get(pk=season.pk)


def _apply(season: Season, values: dict[str, Any], *, by: Player) -> Season:
    was_finished = season.finished
    changed = [name for name in _RANKED_BY if name in values and values[name] != getattr(season, name)]
    if changed and values.get("finished", was_finished) and was_finished:
        detail = f"{season} is over, so its standings stay. To rank it another way, first say that it is not."
        raise ConflictError(detail, code="season_finished", attr=changed[0])
    event_settings.apply_to_event(season, values, by=by)
    event_settings.check_ranking_outside_an_arena(season.ranking)
    season.save()
    if was_finished and not season.finished:
        season.kept_tallies.all().delete()
    elif season.finished and not was_finished:
        season_finished.send(Season, season=season)
    return season
