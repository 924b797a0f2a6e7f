"""Standings for use elsewhere: on paper, in a group chat, in a link's preview and in another site's frame."""

from collections.abc import Collection
from copy import copy
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games.web.pages import origin_of, page
from games.web.reading import read
from games.web.refusals import RefusalError
from games.web.tags import signed
from tournaments.events.queries.people import club_namesakes

Document = dict[str, Any]

_FRAMEABLE = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors *"
_REFRESH_SECONDS = 60
_IN_A_PREVIEW = 3


def brief_rows(standings: Document, namesakes: Collection[int] = ()) -> list[Document]:
    """Those who have played, with what a member wants to know of each. Namesakes get their numbers.

    `namesakes` are the players who share a name with someone who may not be among these rows.
    """
    rows = [row for row in standings.get("results", []) if row["score"] is not None and not row["filler"]]
    names = [row["name"] for row in rows]
    has_sign = standings.get("ranking") != "placing" and not standings.get("lowest_wins")
    return [
        row
        | {
            "name": f"{row['name']} ({row['number']})"
            if row["number"] and (row["player_id"] in namesakes or names.count(row["name"]) > 1)
            else row["name"],
            "figure": signed(row["score"]) if has_sign else signed(row["score"]).lstrip("+"),
        }
        for row in rows
    ]


def told(request: HttpRequest, event: Document, route: str, standings: Document) -> Document:
    """What standings/parts/telling.html and preview.html need."""
    rows, address = brief_rows(standings, club_namesakes(event["club"])), f"{origin_of(request)}/{route}"
    lines = [f"{row['place'] or '–'}. {row['name']} {row['figure']}" for row in rows]
    return {
        "address": address,
        "route": route,
        "text": "\n".join([event["name"], *lines, address]) if rows else "",
        "summary": " · ".join(lines[:_IN_A_PREVIEW]) or event.get("notice", ""),
    }


@page
def printed(request: HttpRequest, id: int, kind: str) -> HttpResponse:
    return render(request, "standings/printed.html", _brief(request, f"{kind}/{id}/"))


@require_safe
@xframe_options_exempt
def framed(request: HttpRequest, id: int, kind: str) -> HttpResponse:
    """The one page that other sites may frame. It is read as a stranger, and has no script and no form."""
    stranger: Any = copy(request)
    stranger.user, stranger.session = AnonymousUser(), {}
    try:
        context, status = _brief(stranger, f"{kind}/{id}/"), 200
    except RefusalError as refusal:
        context, status = {}, refusal.status
    headers = {
        "Content-Security-Policy": _FRAMEABLE,
        "Refresh": str(_REFRESH_SECONDS),
        "Cache-Control": "no-cache",
    }
    return HttpResponse(render_to_string("standings/framed.html", context), status=status, headers=headers)


def _brief(request: HttpRequest, route: str) -> Document:
    event, standings = read(request, route), read(request, f"{route}standings/")
    return {
        "event": event,
        "route": route,
        "rows": brief_rows(standings, club_namesakes(event["club"])),
        "is_season": route.startswith("seasons/"),
        "by_placing": standings["ranking"] == "placing",
    }
