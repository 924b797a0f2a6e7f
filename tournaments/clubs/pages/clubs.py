"""Clubs, their members and their events."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.pages import page
from games.web.reading import read, read_all, read_page
from tournaments.calendar import pages as calendar
from tournaments.events.access import ClubAccess
from tournaments.events.pages.listing import coming_and_past
from tournaments.events.queries.people import club_namesakes
from tournaments.standings.pages.sharing import brief_rows

LEADERS = 5


@page
def clubs(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    context = {
        "listing": read_page(request, "clubs/"),
        "mine": read_all(request, "clubs/", mine=True) if me else [],
        "left": me.former_memberships.exclude(club__members__player=me).select_related("club") if me else [],
    }
    return render(request, "clubs/clubs.html", context)


@page
def club(request: HttpRequest, id: int) -> HttpResponse:
    found, me = read(request, f"clubs/{id}/"), viewer(request)
    directing = me is not None and (me.is_admin or any(each["id"] == me.pk for each in found["directors"]))
    belongs = ClubAccess(me).is_inside_club(id)
    context: dict[str, Any] = {
        "club": found,
        "directing": directing,
        "members": read_all(request, f"clubs/{id}/members/") if belongs else None,
        "former_members": read_all(request, f"clubs/{id}/former-members/") if directing else [],
        "seasons": read_all(request, "seasons/", club=id),
        "schedules": read_all(request, "schedules/", club=id),
        "calendar": calendar.address(request, id, me if belongs else None),
        **coming_and_past(request, club=id),
    }
    return render(request, "clubs/club.html", context | _news(request, id, context))


def _news(request: HttpRequest, id: int, shown: dict[str, Any]) -> dict[str, Any]:
    """The next night, the last one's winners, and the leaders of the season that is being played."""
    next_night = next((each for each in shown["coming"]["results"] if each["kind"] != "arena"), None)
    latest = [
        night
        for kind in ("paper", "online")
        for night in read(
            request, "tournaments/", club=id, kind=kind, status="finished", order="latest", limit=1
        )["results"]
    ]
    last_night = max(latest, key=lambda night: datetime.fromisoformat(night["ended_at"]), default=None)
    news: dict[str, Any] = {"next_night": next_night, "last_night": last_night}
    namesakes = club_namesakes(id)
    if last_night:
        rows = brief_rows(read(request, f"tournaments/{last_night['id']}/standings/"), namesakes)
        news["winners"] = [row for row in rows if row["place"] == 1]
    seasons = {each["id"]: each for each in shown["seasons"]}
    for night in (next_night, last_night):
        if night and night["season"] in seasons and not news.get("leaders"):
            news["league"] = seasons[night["season"]]
            standings = read(request, f"seasons/{night['season']}/standings/")
            news["leaders"] = brief_rows(standings, namesakes)[:LEADERS]
    return news
