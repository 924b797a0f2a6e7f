"""The director's desk, and the projector beside it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from bots.workshop.queries.bots import house_bots
from games.web.pages import number_in, page
from games.web.reading import read, read_all
from games.web.refusals import ForbiddenError
from tournaments.contests import pages as contests
from tournaments.events.pages.events import directed_seasons, event_context, latest_seating
from tournaments.nights.pages.tables import SETTLED, Document, open_match, table_context, totals_at
from tournaments.standings.pages.standings import standings_of

METHODS = (("balanced", "Balanced"), ("swiss", "Swiss"), ("random", "Random"))
SPARES = {
    "paper": (
        ("byes", "Byes"),
        ("larger-tables", "Tables of four"),
        ("one-larger-table", "One larger table"),
    ),
    "online": (("house-bots", "House bots"), ("byes", "Byes")),
}
_EARLY = timedelta(hours=3)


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
    draft = next((sitting for sitting in sittings if sitting["status"] == "draft"), None)
    for sitting in published:
        seated = [*(each for table in sitting["tables"] for each in table["players"]), *sitting["byes"]]
        sitting["players"] = _by_name(seated)
    context = {
        **event_context(request, event),
        **_people(request, event, missing),
        "route": route,
        "draft": draft,
        "is_early": _is_early(event),
        "draw": _draw_choices(event, sittings),
        "disputed": [table for table in missing if table["disputed"]],
        "published": published,
        "missing": missing,
        "penalties": read_all(request, f"{route}penalties/"),
        "seasons": directed_seasons(request),
        "house_bots": house_bots(),
    }
    if event["kind"] == "arena" and event["status"] == "open":
        context["forecast"] = read(request, f"{route}forecast/")
        context["extensions"] = extensions = contests.extensions(request, route, event)
        context["entries_open"] = not event["entries_close_at"] or contests.any_time_left([event])
        context["still_open"] = contests.any_time_left([event, *extensions])
    for table in tables:
        if table["id"] == number_in(request, "table"):
            context |= table_context(request, event, table)
    return render(request, "nights/desk.html", context)


def _is_early(event: Document) -> bool:
    """Whether to start it now would be a surprise, as when next week's desk is taken for tonight's."""
    due = event["status"] == "open" and event["starts_at"]
    return bool(due and datetime.fromisoformat(due) > timezone.now() + _EARLY)


def _people(request: HttpRequest, event: Document, unreported: list[Document]) -> Document:
    everyone = _by_name(read_all(request, f"tournaments/{event['id']}/entries/"))
    members = read_all(request, f"clubs/{event['club']}/members/") if event["club"] else []
    entries = [entry for entry in everyone if not entry["waiting"]]
    field = [entry for entry in entries if not entry["withdrawn_at"]]
    # A substitute takes no place at a table that has finished a match.
    open_tables = [
        table
        for table in unreported
        if all(each["status"] not in ("reported", "unconfirmed") for each in table["matches"])
    ]
    table_of = {each["entry"]: table for table in open_tables for each in table["players"]}
    for entry in entries:
        entry["table"] = table_of.get(entry["id"])
    register = {member["player_id"]: member | {"checked_in": False} for member in members}
    register |= {entry["player_id"]: entry | {"entry": entry["id"]} for entry in field}
    return {
        "entries": entries,
        "field": field,
        "members": members,
        "register": _by_name(register.values()),
        "present": sum(entry["checked_in"] for entry in field),
        "absent": [entry for entry in field if not entry["checked_in"]],
        "waiting": [entry for entry in everyone if entry["waiting"] and not entry["withdrawn_at"]],
        # A substitution checks the leaver out, and a bare withdrawal does not.
        "stranded": [
            entry for entry in entries if entry["withdrawn_at"] and entry["table"] and entry["checked_in"]
        ],
        "renameable": [entry for entry in entries if not entry["player"]],
        "open_sittings": sorted({table["sitting"] for table in open_tables}),
    }


def _by_name(people: Iterable[Document]) -> list[Document]:
    return sorted(people, key=lambda each: (each["name"].casefold(), each["number"] or 0))


def _draw_choices(event: Document, sittings: list[Document]) -> Document:
    """What the draw offers, with the choices of the last one."""
    chosen: Document = sittings[-1]["choices"] if sittings else {}
    return chosen | {"methods": METHODS, "spares": SPARES.get(event["kind"], ())}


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
    context |= latest_seating(request, event)
    if "sitting" in context and not event["ended_at"]:
        tables = read_all(request, f"tournaments/{id}/tables/", outstanding=True)
        context["unreported"] = {each["player_id"] for table in tables for each in table["players"]}
    return render(request, "nights/projector.html", context)
