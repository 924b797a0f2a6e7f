"""The director's desk, and the projector beside it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bots.pages import house_bots
from games.refusals import ForbiddenError
from games.web.reading import number_in, page, read, read_all
from tournaments.pages.events import directed_seasons, event_context, latest_seating
from tournaments.pages.standings import standings_of
from tournaments.pages.tables import SETTLED, Document, open_match, table_context, totals_at


@page
def desk(request: HttpRequest, id: int) -> HttpResponse:
    route = f"tournaments/{id}/"
    event = read(request, route)
    if not event["directing"]:
        raise ForbiddenError(f"The desk is for the directors of {event['name']}.", code="not_director")
    sittings = read_all(request, f"{route}sittings/")
    published = [sitting for sitting in sittings if sitting["status"] != "draft"]
    tables = [table for sitting in published for table in sitting["tables"]]
    for table in tables:
        table["totals"] = totals_at(table)
    missing = [table for table in tables if table["status"] not in SETTLED]
    if (saved := number_in(request, "after")) is not None:
        return redirect(request.path + _next_scores(missing, saved))
    entries = read_all(request, f"{route}entries/")
    field = [entry for entry in entries if not entry["withdrawn_at"]]
    context = {
        **event_context(request, event),
        "route": route,
        "entries": entries,
        "field": sorted(field, key=lambda entry: entry["name"].casefold()),
        "present": sum(entry["checked_in"] for entry in field),
        "members": read_all(request, f"clubs/{event['club']}/members/") if event["club"] else [],
        "draft": next((sitting for sitting in sittings if sitting["status"] == "draft"), None),
        "published": published,
        "missing": missing,
        "penalties": read_all(request, f"{route}penalties/"),
        "seasons": directed_seasons(request),
        "house_bots": house_bots(),
    }
    for table in tables:
        if table["id"] == number_in(request, "table"):
            context |= table_context(request, event, table)
    return render(request, "tournaments/desk.html", context)


def _next_scores(missing: list[Document], saved: int) -> str:
    """Where to go after saving a table: its next match, or else the next table that is missing."""
    if not missing:
        return "#scores"
    table = min(missing, key=lambda table: table["id"] < saved)
    return f"?table={table['id']}&match={open_match(table)['number']}"


@page
def projector(request: HttpRequest, id: int) -> HttpResponse:
    event = read(request, f"tournaments/{id}/")
    context = {"event": event, "standings": standings_of(request, f"tournaments/{id}/")}
    return render(request, "tournaments/projector.html", context | latest_seating(request, event))
