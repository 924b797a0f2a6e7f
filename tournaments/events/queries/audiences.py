"""Groups of viewers who are all shown the same of a tournament, and so can share what is cached."""

from django.db.models import Q

from games.accounts.models import Player
from tournaments.events.access import entries_of
from tournaments.events.models.tournament import Tournament


def audience_of(viewer: Player | None, tournament_id: int) -> str:
    """Return "members", "strangers", or a name of the viewer's own if they may be shown anything special.

    It is much cheaper than `get_tournament`. A new right to see something must be accounted for here too.
    """
    if viewer is None:
        return "strangers"
    alone = f"player {viewer.pk}"
    if viewer.is_admin or viewer.directed_clubs.filter(tournaments=tournament_id).exists():
        return alone
    # Where entries have a deadline, anyone may have been given an extension.
    plain = Tournament.objects.filter(pk=tournament_id, entries_close_at=None)
    if plain.filter(club__members__player=viewer).exists():
        return "members"
    others = plain.exclude(Q(created_by=viewer) | Q(season__created_by=viewer))
    if others.exists() and not entries_of(viewer).filter(tournament=tournament_id).exists():
        return "strangers"
    return alone
