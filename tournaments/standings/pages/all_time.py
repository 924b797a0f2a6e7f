"""A club's all-time table and its past champions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.pages import number_in, page
from tournaments.clubs.queries.clubs import get_club
from tournaments.clubs.queries.members import club_namesakes
from tournaments.standings.queries.all_time import list_careers, list_titles


@page
def all_time(request: HttpRequest, id: int) -> HttpResponse:
    me, asked = viewer(request), number_in(request, "minimum_attendance")
    club = get_club(me, id)
    minimum_attendance = club.minimum_attendance if asked is None else asked
    context = {
        "club": club,
        "route": f"/api/v1/clubs/{id}/all-time/",
        "minimum_attendance": minimum_attendance,
        "careers": list_careers(me, club.model, minimum_attendance),
        "titles": list_titles(me, club.model),
        "namesakes": club_namesakes(id) if club.is_inside else {},
    }
    return render(request, "standings/all_time.html", context)
