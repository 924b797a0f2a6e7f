"""The seating that a night's page and its projector show."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest
from django.template.loader import render_to_string

from games.web import revisions
from games.web.pages import number_in
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.nights.queries.sittings import Seats, describe_seats, visible_sittings


@dataclass(frozen=True)
class OwnTable:
    id: int
    number: int
    status: str
    match: UUID | None


@dataclass(frozen=True)
class SeatingPanel:
    """The seating on a night's page, rendered once for all viewers with the same rights."""

    number: int
    sitting_numbers: list[int]
    html: str
    tables_by_player: dict[int, OwnTable]
    byes: set[int]


def seating_panel(request: HttpRequest, night: TournamentInfo) -> SeatingPanel | None:
    def make() -> SeatingPanel | None:
        numbers, seats = latest_sitting(request, night)
        if seats is None:
            return None
        tables = {
            each.player_id: OwnTable(table.id, table.number, table.status, table.matches[0].match)
            for table in seats.tables
            for each in table.players
        }
        html = render_to_string("nights/parts/seating.html", {"event": night, "sitting": seats})
        return SeatingPanel(seats.number, numbers, html, tables, {each.player_id for each in seats.byes})

    return revisions.shared(request, make, "seating", night.is_inside)


def latest_sitting(request: HttpRequest, night: TournamentInfo) -> tuple[list[int], Seats | None]:
    """Return the numbers of the published sittings, and one sitting's seats.

    That sitting is the one in `?sitting=`, or else the latest.
    """
    published = {sitting.number: sitting for sitting in visible_sittings(night).exclude(published_at=None)}
    if not published:
        return [], None
    chosen = published.get(number_in(request, "sitting") or 0) or published[max(published)]
    return sorted(published), describe_seats(night, [chosen])[0]
