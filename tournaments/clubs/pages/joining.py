"""A club's joining links, as its directors hand them out."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.web.pages import page
from games.web.reading import read, read_all
from tournaments.clubs.services.joining_links import USUAL_LIFE, USUAL_USES


@page
def joining_links(request: HttpRequest, id: int) -> HttpResponse:
    club, links = read(request, f"clubs/{id}/"), read_all(request, f"clubs/{id}/joining-links/")
    context = {
        "club": club,
        "route": f"clubs/{id}/joining-links/",
        "shared": [link for link in links if link["number"] is None and link["status"] != "revoked"],
        "waiting": read(request, f"clubs/{id}/joining-links/roster/")["results"],
        "joined": sum(link["uses"] for link in links if link["number"]),
        "any_live": any(link["status"] == "live" for link in links),
        "opens_accounts": settings.SIGN_UP_OPEN or club["approved"],
        "usual": {"days": USUAL_LIFE.days, "uses": USUAL_USES},
    }
    return render(request, "clubs/joining_links.html", context)
