"""Standings as someone outside the club sees them."""

from games.accounts.models import Player
from tournaments.events.access import ClubAccess, visible_entries
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries.rows import Row


def known_players(tournament: Tournament, viewer: Player | None) -> set[int]:
    """Return the ids of the entrants whom the viewer may know of."""
    return set(visible_entries(viewer).filter(tournament=tournament).values_list("player", flat=True))


def hide_from_strangers(rows: list[Row], event: Tournament | Season, viewer: Player | None) -> None:
    """Remove member numbers, and anyone who has yet to be seated, unless the viewer is inside the event."""
    if ClubAccess(viewer).is_inside(event):
        return
    if isinstance(event, Tournament):
        known = known_players(event, viewer)
        rows[:] = [row for row in rows if row.player.pk in known]
    for row in rows:
        row.number = None
