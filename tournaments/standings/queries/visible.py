"""Standings and running totals as one viewer may see them. The pages and the API both read them here."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from games.accounts.models import Player
from tournaments.events import access
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries.events import Standings, season_standings, tournament_standings
from tournaments.standings.queries.owners import add_owners
from tournaments.standings.queries.progress import Progress, season_progress, tournament_progress


@dataclass(frozen=True)
class Rights:
    """Rights are everything about a viewer that changes an event's standings.

    Equal rights give equal standings.
    """

    directs: bool
    is_inside: bool
    unknown_players: tuple[int, ...] = ()
    """The ids of a night's entrants whom the viewer may not know of yet."""
    private_tournaments: tuple[int, ...] = ()
    """The ids of a season's tournaments that the viewer may not see."""

    @property
    def tournaments(self) -> QuerySet[Tournament] | None:
        """Return the tournaments that a season may count for this viewer, or None if all may count."""
        private = self.private_tournaments
        return Tournament.objects.exclude(pk__in=private) if private else None


def rights_of(viewer: Player | None, event: Tournament | Season) -> Rights:
    """Return the viewer's rights in an event that they may see. Raise if its results are hidden from them."""
    directs, is_inside = access.directs(viewer, event), access.ClubAccess(viewer).is_inside(event)
    if isinstance(event, Season):
        kept = event.kept_tallies.values("entry__tournament")
        counted = Tournament.objects.filter(Q(season=event) | Q(pk__in=kept))
        private = counted.exclude(pk__in=access.visible_tournaments(viewer))
        return Rights(directs, is_inside, private_tournaments=tuple(private.values_list("pk", flat=True)))
    access.check_sees_results(event, viewer)
    if is_inside:
        return Rights(directs, is_inside)
    unknown = event.entries.exclude(pk__in=access.visible_entries(viewer).filter(tournament=event))
    return Rights(directs, is_inside, unknown_players=tuple(unknown.values_list("player", flat=True)))


def get_standings(
    viewer: Player | None, event: Tournament | Season, *, by_version: bool = False
) -> Standings:
    return standings_for(rights_of(viewer, event), event, by_version=by_version)


def get_progress(viewer: Player | None, event: Tournament | Season) -> Progress:
    return progress_for(rights_of(viewer, event), event)


def standings_for(rights: Rights, event: Tournament | Season, *, by_version: bool = False) -> Standings:
    """Return the standings. Only directors get e-mail addresses, and strangers get no club numbers."""
    standings = _ranked(rights, event, by_version=by_version)
    add_owners(standings, event, with_emails=rights.directs)
    if not rights.is_inside:
        for row in standings:
            row.number = None
    return standings


def progress_for(rights: Rights, event: Tournament | Season, standings: Standings | None = None) -> Progress:
    """Return the running totals. Passing `standings`, with one row for each player, saves reading them."""
    if standings is None:
        standings = _ranked(rights, event, by_version=False)
    if isinstance(event, Season):
        return season_progress(event, standings, rights.tournaments)
    return tournament_progress(event, standings)


def _ranked(rights: Rights, event: Tournament | Season, *, by_version: bool) -> Standings:
    if isinstance(event, Season):
        return season_standings(event, by_version=by_version, visible=rights.tournaments)
    standings = tournament_standings(event, by_version=by_version)
    standings[:] = [row for row in standings if row.player.pk not in rights.unknown_players]
    return standings
