"""The director's desk, and the projector beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from games.accounts.authentication import viewer
from games.web.pages import number_in, page
from games.web.refusals import ForbiddenError
from tournaments.clubs.queries.clubs import get_club
from tournaments.clubs.queries.members import MemberInfo, list_members
from tournaments.contests.pages import desk_context
from tournaments.events.models.tournament import Tournament
from tournaments.events.pages.events import event_context
from tournaments.events.queries.entries import EntryInfo, list_entries
from tournaments.events.queries.seasons import directed_seasons
from tournaments.events.queries.tournaments import get_tournament
from tournaments.nights.pages.seating import latest_sitting
from tournaments.nights.pages.tables import next_match, table_context
from tournaments.nights.queries.penalties import describe_penalty, list_penalties
from tournaments.nights.queries.sittings import TableInfo, describe_sittings, list_tables, visible_sittings
from tournaments.standings.pages.standings import StandingsPanel

METHODS = (("balanced", "Mix everyone up"), ("swiss", "Leaders play each other"), ("random", "Draw lots"))
SPARES = {
    "paper": (
        ("byes", "Sit out in turn"),
        ("larger-tables", "Tables of four"),
        ("one-larger-table", "One larger table"),
    ),
    "online": (("house-bots", "House bots"), ("byes", "Sit out in turn")),
}
_EARLY = timedelta(hours=3)
"""The desk asks before it starts a night this far ahead, in case next week's night was opened by mistake."""


@dataclass(frozen=True)
class _RegisterLine:
    """Someone whom the director can check in: an entrant, or a member who has not entered."""

    player_id: int
    name: str
    number: int | None
    entry: int | None = None
    checked_in: bool = False


@page
def desk(request: HttpRequest, id: int) -> HttpResponse:
    me = viewer(request)
    event = get_tournament(me, id)
    if me is None or not event.directing:
        raise ForbiddenError(f"The desk is for the directors of {event.name}.", code="not_director")
    sittings = describe_sittings(event, list(visible_sittings(event)))
    published = [sitting for sitting in sittings if sitting.published_at]
    tables = {table.id: table for sitting in published for table in sitting.tables}
    missing = [table for table in tables.values() if table.state.is_outstanding]
    if (saved := number_in(request, "after")) is not None:
        return redirect(request.path + _next_scores(missing, saved))
    entries = sorted(list_entries(me, event), key=_by_name)
    members = list_members(me, get_club(me, event.club)) if event.club else []
    is_open = event.status == Tournament.Status.OPEN
    last_choices = sittings[-1].choices if sittings else {}
    context = {
        **event_context(event),
        **(desk_context(me, event, entries) if event.is_arena else _attendance(entries, members, missing)),
        "route": f"tournaments/{id}/",
        "members": members,
        "draft": next((sitting for sitting in sittings if not sitting.published_at), None),
        "is_early": is_open and event.starts_at and event.starts_at > timezone.now() + _EARLY,
        "draw": last_choices | {"methods": METHODS, "spares": SPARES.get(event.kind, ())},
        "disputed": [table for table in missing if table.disputed],
        "published": published,
        "missing": missing,
        "penalties": [describe_penalty(event, penalty) for penalty in list_penalties(me, event)],
        "seasons": directed_seasons(me),
    }
    if table := tables.get(number_in(request, "table") or 0):
        context |= table_context(request, event, table)
    return render(request, "nights/desk.html", context)


@page
def projector(request: HttpRequest, id: int) -> HttpResponse:
    event = get_tournament(viewer(request), id)
    _, sitting = latest_sitting(request, event)
    context: dict[str, object] = {
        "event": event,
        "standings": StandingsPanel(request, event),
        "sitting": sitting,
    }
    if sitting and not event.ended_at:
        tables = list_tables(event, outstanding=True)
        context["unreported"] = {entry.player_id for table in tables for entry in table.entries}
    return render(request, "nights/projector.html", context)


def _attendance(
    everyone: Sequence[EntryInfo], members: Sequence[MemberInfo], unreported: Sequence[TableInfo]
) -> dict[str, object]:
    """Return the context of the parts that enter, check in, withdraw and substitute players."""
    entries = [entry for entry in everyone if not entry.waiting]
    field = [entry for entry in entries if not entry.withdrawn_at]
    # A substitute takes no place at a table that has finished a match.
    open_tables = [table for table in unreported if not table.state.has_finished_match]
    table_of = {each.entry: table for table in open_tables for each in table.players}
    register = {each.player_id: _RegisterLine(each.player_id, each.name, each.number) for each in members}
    for entry in field:
        register[entry.player_id] = _RegisterLine(
            entry.player_id, entry.name, entry.number, entry.id, entry.checked_in
        )
    # A substitution checks the leaver out, so whoever is still checked in withdrew without a substitute.
    withdrawn = [entry for entry in entries if entry.withdrawn_at and entry.checked_in]
    return {
        "entries": entries,
        "field": field,
        "field_with_tables": [(entry, table_of.get(entry.id)) for entry in field],
        "register": sorted(register.values(), key=_by_name),
        "present": sum(entry.checked_in for entry in field),
        "absent": [entry for entry in field if not entry.checked_in],
        "waiting": [entry for entry in everyone if entry.waiting and not entry.withdrawn_at],
        "stranded": [(entry, table_of[entry.id]) for entry in withdrawn if entry.id in table_of],
        "renameable": [entry for entry in entries if not entry.player],
        "open_sittings": sorted({table.sitting for table in open_tables}),
    }


def _by_name(person: EntryInfo | _RegisterLine) -> tuple[str, int]:
    return person.name.casefold(), person.number or 0


def _next_scores(missing: Sequence[TableInfo], saved: int) -> str:
    """Return where to go after saving a table.

    That is its next match, or else the next table whose scores are missing.
    """
    if not missing:
        return "#scores"
    table = min(missing, key=lambda table: table.id < saved)
    return f"?table={table.id}&match={next_match(table).number}"
