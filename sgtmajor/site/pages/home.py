"""What is on now, what is next, the ladder, and a game in one click."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.pages import house_bots
from games.accounts.authentication import viewer
from games.models import Match
from games.pages.reading import page, read

SHOWN = 5


@page
def home(request: HttpRequest) -> HttpResponse:
    def first(route: str, **query: object) -> list[object]:
        return list(read(request, route, limit=SHOWN, **query)["results"])

    me = viewer(request)
    context = {
        "strengths": [(handle, handle.removeprefix("house-")) for handle in house_bots()],
        "own_matches": me
        and [m for status in Match.UNFINISHED for m in first("matches/", mine=True, status=status)],
        "matches": first("matches/", status=Match.Status.PLAYING),
    }
    return render(request, "site/home.html", context)
