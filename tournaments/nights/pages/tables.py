"""One table of a club event: its score pad, or online its match."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.paper.pages.pad import Pad
from games.web.pages import number_in, page
from games.web.reading import read, read_all
from tournaments.nights.models.swap import Swap
from tournaments.nights.pages.reports import versions_of

Document = dict[str, Any]

SETTLED = ("reported", "abandoned", "draft")
WHOLE_TABLE = {"first_dealer": 0, "rounds": [], "finished": False}


@page
def table(request: HttpRequest, id: int, table_id: int) -> HttpResponse:
    event = read(request, f"tournaments/{id}/")
    context = table_context(request, event, read(request, f"tournaments/{id}/tables/{table_id}/"))
    return render(request, "nights/table.html", {"event": event, **context})


def table_context(request: HttpRequest, event: Document, table: Document) -> Document:
    """What nights/parts/table_scores.html needs, for the match that `?match=` names."""
    me, route = viewer(request), f"tournaments/{event['id']}/tables/{table['id']}/"
    asked = [each for each in table["matches"] if each["number"] == number_in(request, "match")]
    match = asked[0] if asked else open_match(table)
    context = {"table": table, "match": match, "table_route": route}
    if event["kind"] != "paper" or len(table["players"]) < 3:  # Or it was imported from an online night.
        return context
    seated = me is not None and any(each["player_id"] == me.pk for each in table["players"])
    player_may_write = seated and event["players_report"] and not event["ended_at"]
    writable = event["directing"] or (
        player_may_write and match["status"] != "reported" and not match["disputed"]
    )
    names, scorecard = names_at(table, match), match["scorecard"]
    # Only while the table has no scores, for a blank pad would hide them.
    if request.GET.get("match") == "all" and len(table["matches"]) > 1 and table["status"] == "waiting":
        match, names, scorecard = table["matches"][0], names_at(table), WHOLE_TABLE
    rules = event["rules"]
    if match["rounds"] != rules["rounds"]:  # A short match at a larger table.
        rules = rules | {"rounds": match["rounds"], "partnership": False}
    writable = writable and table["status"] != "draft" and event["status"] != "cancelled"
    history = read_all(request, f"{route}history/") if table["revision"] else []
    return context | {
        "match": match,
        "pad": Pad(f"{route}result/", rules, names, scorecard, table["revision"], writable),
        "may_confirm": writable and me and (event["directing"] or match["entered_by"] != me.pk),
        "history": history if event["directing"] or seated else [],
        "swaps": _swaps_at(request, event, table),
        **versions_of(match, table, history),
    }


def _swaps_at(request: HttpRequest, event: Document, table: Document) -> list[Document]:
    if not Swap.objects.filter(sitting__tables=table["id"]).exists():
        return []
    here = {each["entry"] for each in table["players"]}
    swaps = read(request, f"tournaments/{event['id']}/sittings/{table['sitting']}/")["swaps"]
    return [swap for swap in swaps if here & {swap["first"]["entry"], swap["second"]["entry"]}]


def open_match(table: Document) -> Document:
    """One that is disputed, or the first that is yet to count, or else the first."""
    first: Document = min(
        table["matches"], key=lambda match: (not match["disputed"], match["status"] == "reported")
    )
    return first


def names_at(table: Document, match: Document | None = None) -> list[str]:
    """By seat of a match, or round the whole table. Namesakes carry their numbers."""
    by_entry = {each["entry"]: each["shown_name"] for each in table["players"]}
    return [by_entry[entry] for entry in (match["entries"] if match else by_entry)]


def totals_at(table: Document) -> dict[int, int | None]:
    """By entry, over the table's matches; None until there is something to show."""
    totals: dict[int, int | None] = {each["entry"]: None for each in table["players"]}
    for match in table["matches"]:
        if match["status"] != "waiting":
            for entry, points in zip(match["entries"], match["totals"], strict=False):
                totals[entry] = (totals[entry] or 0) + points
    return totals
