"""What a viewer is shown of any event: a tournament, a season or a schedule.

Pages and the API both show these dataclasses, whose fields have the API's names. `model` is the stored row,
for passing to services and other queries. It holds what the viewer may not see, so never show it.
"""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import Player
from games.rules.ruleset import Rules
from tournaments.clubs.access import founders, visible_clubs
from tournaments.clubs.models.club import Club
from tournaments.events.access import ClubAccess, directed_by, visible_seasons
from tournaments.events.models.event import Event
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament


@dataclass(frozen=True)
class EventInfo:
    model: Event
    id: int
    name: str
    club: int | None
    visibility: str
    kept_private: bool
    ranking: str
    tie_breaks: list[str]
    created_by: Player | None
    created_at: datetime
    directing: bool


@dataclass(frozen=True)
class TermsInfo(EventInfo):
    """An event with terms of play: a tournament or a schedule."""

    season: int | None
    rules: Rules
    sittings: int
    seconds_per_move: float | None
    bank_seconds: float
    entry: str
    entries_per_owner: int | None
    entries_close_at: datetime | None
    extended_until: datetime | None
    deals: str
    results_hidden: bool
    think_ms: int | None
    directors_read_submissions: bool

    @property
    def rules_text(self) -> list[str]:
        return list(self.rules.describe())


Info = TypeVar("Info", bound=EventInfo)
Row = TypeVar("Row", bound=Event)


def describe_event(info: type[Info], event: Event, access: ClubAccess, **given: object) -> Info:
    """Return an event as an instance of the class `info`.

    Each field that is not `given` is copied from the model.
    """
    values: dict[str, Any] = {"model": event, "club": event.club_id, "directing": access.directs(event)}
    values |= given
    if isinstance(event, Tournament | Schedule):
        values["season"], values["sittings"] = event.season_id, event.planned_sittings
        values["extended_until"] = _extended_until(access.viewer, event)
    names = [field.name for field in fields(info)]
    return info(**{name: values[name] if name in values else getattr(event, name) for name in names})


def _extended_until(viewer: Player | None, event: Tournament | Schedule) -> datetime | None:
    if viewer is None or event.entries_close_at is None:
        return None
    later = event.extensions.filter(entries_close_at__gt=event.entries_close_at)
    own = later.filter(owner=viewer.owner_id or viewer.pk)
    return own.values_list("entries_close_at", flat=True).first()


def with_parents(viewer: Player | None, events: QuerySet[Row]) -> QuerySet[Row]:
    """Load each event's club and season in the same query, for `visible_parents`."""
    sees_club = Exists(visible_clubs(viewer).filter(pk=OuterRef("club")))
    events = events.select_related("club").annotate(sees_club=sees_club)
    if events.model is not Season:
        sees_season = Exists(visible_seasons(viewer).filter(pk=OuterRef("season")))
        events = events.select_related("season").annotate(sees_season=sees_season)
    return events


def visible_parents(event: Event) -> tuple[Club | None, Season | None]:
    """Return the club and the season of an event from `with_parents`.

    Each is None unless the viewer may see it.
    """
    loaded = vars(event)
    season = event.season if isinstance(event, Tournament | Schedule) and loaded["sees_season"] else None
    return event.club if loaded["sees_club"] else None, season


def run_by_the_operator() -> Q:
    """Select an admin's own events, the samples, and events of clubs that an admin founded or approved."""
    founded = founders().filter(player__user__is_superuser=True).values("club")
    clubs = Club.objects.filter(Q(approved=True) | Q(pk__in=founded))
    return Q(club__in=clubs) | Q(created_by__user__is_superuser=True) | Q(created_by=None, club=None)


def featured_for(viewer: Player | None, taken_part_in: Q) -> Q:
    """Select the operator's events and the viewer's own.

    Other events are not featured, since anyone can make an event.
    """
    if viewer is None:
        return run_by_the_operator()
    in_own_club = Q(club__in=viewer.memberships.values("club"))
    return run_by_the_operator() | directed_by(viewer) | taken_part_in | in_own_club
