"""This module groups viewers who all see the same things in a tournament, and so can share cached pages."""

from django.db.models import Case, Exists, OuterRef, Q, Value, When

from games.accounts.models import Player
from tournaments.events.access import entries_of
from tournaments.events.models.tournament import Tournament


def audience_of(viewer: Player | None, tournament_id: int) -> str:
    """Return "members", "strangers", or a name for this viewer alone if they may be shown anything special.

    This is much cheaper than `get_tournament`. A new right to see something must be accounted for here too.
    """
    if viewer is None:
        return "strangers"
    alone = f"player {viewer.pk}"
    if viewer.is_admin:
        return alone
    # Where entries have a deadline, no signed-in viewer shares an audience, since anyone may have been given
    # an extension.
    plain = Tournament.objects.filter(pk=tournament_id, entries_close_at=None)
    not_directed = plain.filter(~Exists(viewer.directed_clubs.filter(pk=OuterRef("club"))))
    is_member = Exists(viewer.memberships.filter(club=OuterRef("club")))
    is_involved = Q(created_by=viewer) | Q(season__created_by=viewer)
    is_involved |= Q(Exists(entries_of(viewer).filter(tournament=OuterRef("pk"))))
    audience = Case(
        When(is_member, Value("members")), When(is_involved, Value(alone)), default=Value("strangers")
    )
    return not_directed.values_list(audience, flat=True).first() or alone
