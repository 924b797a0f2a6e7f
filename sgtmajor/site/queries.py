"""Reads that span the apps."""

from django.db.models import Count, Q, QuerySet, Value

from games.accounts.models import Player
from games.notifications.queries import notifications_of
from games.play.queries.matches import awaiting
from games.web.refusals import NotFoundError
from tournaments.events.access import visible_entries, visible_tournaments
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.events import run_by_the_operator


def header_counts(viewer: Player | None) -> dict[str, int]:
    """Return how many `turns` await the viewer and how many notifications are `unread`, in one query."""
    if viewer is None:
        return {}
    turns = awaiting(viewer).order_by().values_list(Value("turns")).annotate(Count("pk"))
    unread = (
        notifications_of(viewer, unread=True).order_by().values_list(Value("unread")).annotate(Count("pk"))
    )
    return dict(turns.union(unread))


def featured_matches() -> Q:
    """Select the matches that the operator hosts, or that belong to a featured tournament."""
    in_featured_events = Q(table_match__tournament__in=Tournament.objects.filter(run_by_the_operator()))
    return in_featured_events | Q(created_by__user__is_superuser=True)


def get_player(viewer: Player | None, player_id: int) -> Player:
    """Return the player, if the viewer may see their page.

    Someone with no handle never chose to be public, so only viewers who can see them elsewhere may see the
    page.
    """
    player = Player.objects.filter(pk=player_id, ban=None).first()
    if player is None or not (player.handle or _is_known_to(viewer, player)):
        raise NotFoundError
    return player


def tournaments_of(viewer: Player | None, player: Player) -> QuerySet[Tournament]:
    """Return the tournaments in which this player has an entry that the viewer may see."""
    entries = visible_entries(viewer).filter(player=player)
    return visible_tournaments(viewer).filter(pk__in=entries.values("tournament"))


def _is_known_to(viewer: Player | None, player: Player) -> bool:
    if tournaments_of(viewer, player).exists():
        return True
    if viewer is None:
        return False
    shared_clubs = player.memberships.filter(Q(club__directors=viewer) | Q(club__members__player=viewer))
    return viewer == player or viewer.is_admin or shared_clubs.exists()
