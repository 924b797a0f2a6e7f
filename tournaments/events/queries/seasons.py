"""Seasons, as a viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from games.accounts.models import Player
from games.web.refusals import NotFoundError
from tournaments.events.access import ClubAccess, directed_by, entries_of, visible_seasons
from tournaments.events.models.season import Season
from tournaments.events.queries.events import EventInfo, describe_event, featured_for, with_parents


@dataclass(frozen=True)
class SeasonInfo(EventInfo):
    model: Season
    best_of: int | None
    minimum_attendance: int
    finished: bool


def list_seasons(viewer: Player | None, *, mine: bool = False, featured: bool = False) -> QuerySet[Season]:
    """Return the seasons that the viewer may see, newest first."""
    found = visible_seasons(viewer).select_related("created_by")
    taken_part_in = played_by(viewer) if viewer else Q()
    if mine:
        found = found.filter(directed_by(viewer) | taken_part_in) if viewer else found.none()
    return found.filter(featured_for(viewer, taken_part_in)) if featured else found


def played_by(player: Player) -> Q:
    """Select the seasons in whose tournaments a player or their bots are entered."""
    return Q(pk__in=entries_of(player).values("tournament__season"))


def directed_seasons(viewer: Player | None) -> list[SeasonInfo]:
    """Return the seasons that the viewer is offered when adding a tournament."""
    return [each for each in describe_seasons(viewer, list_seasons(viewer, mine=True)) if each.directing]


def get_season(viewer: Player | None, id: int | str) -> SeasonInfo:
    found = with_parents(viewer, list_seasons(viewer)).filter(pk=id).first()
    if found is None:
        raise NotFoundError("No Season matches the given query.")
    return describe_seasons(viewer, [found])[0]


def describe_seasons(viewer: Player | None, seasons: Iterable[Season]) -> list[SeasonInfo]:
    access = ClubAccess(viewer)
    return [describe_event(SeasonInfo, season, access) for season in seasons]
