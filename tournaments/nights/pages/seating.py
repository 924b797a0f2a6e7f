"""The seating that a night's page and its projector show."""

from django.http import HttpRequest

from games.accounts.authentication import viewer
from games.web.pages import number_in
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.nights.queries.sittings import describe_seats, visible_sittings


def latest_seating(request: HttpRequest, night: TournamentInfo) -> dict[str, object]:
    """Return the context for the last published sitting, or for the one that `?sitting=` names."""
    published = {sitting.number: sitting for sitting in visible_sittings(night).exclude(published_at=None)}
    if not published:
        return {}
    chosen = published.get(number_in(request, "sitting") or 0) or published[max(published)]
    [seats] = describe_seats(night, [chosen])
    own = next((table for table in seats.tables if table.seats(viewer(request))), None)
    return {"sitting": seats, "sitting_numbers": sorted(published), "own_table": own}
