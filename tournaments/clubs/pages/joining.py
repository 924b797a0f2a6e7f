"""A club's joining links, as its directors hand them out."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.pages import origin_of, page
from tournaments.clubs.queries.clubs import get_directed_club
from tournaments.clubs.queries.duplicates import likely_duplicates
from tournaments.clubs.queries.joining_links import describe_links, links_of, waiting_links
from tournaments.clubs.services.joining import opens_accounts
from tournaments.clubs.services.joining_links import USUAL_LIFE, USUAL_USES


@page
def joining_links(request: HttpRequest, id: int) -> HttpResponse:
    club, origin = get_directed_club(viewer(request), id), origin_of(request)
    links = describe_links(links_of(club.model), origin)
    context = {
        "club": club,
        "route": f"clubs/{id}/joining-links/",
        "shared": [link for link in links if link.number is None and link.status != "revoked"],
        "waiting": describe_links(waiting_links(club.model), origin),
        "duplicates": likely_duplicates(club.model),
        "joined": sum(link.uses for link in links if link.number),
        "any_live": any(link.status == "live" for link in links),
        "opens_accounts": opens_accounts(club.model),
        "usual": {"days": USUAL_LIFE.days, "uses": USUAL_USES},
    }
    return render(request, "clubs/joining_links.html", context)
