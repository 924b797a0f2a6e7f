"""The forms that found a club, set its usual night, and plan one night."""

from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.accounts.authentication import viewer
from games.rules.presets import PRESETS
from games.web.pages import account_holder, number_in, page
from tournaments.clubs.models.club import Club
from tournaments.clubs.queries.clubs import ClubInfo, get_directed_club
from tournaments.week import length
from tournaments.week.models import FREQUENCIES, WEEKDAYS
from tournaments.week.queries.usual_night import (
    describe_usual_night,
    first_usual_night,
    get_usual_night,
    next_start,
    nights_on,
    usual_night_of,
)

_CHOICES = {"weekdays": WEEKDAYS, "frequencies": FREQUENCIES, "presets": PRESETS, "length": length}


@page
def new_club(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    if settings.SIGN_UP_OPEN and not (me and me.has_account):
        return redirect(f"{reverse('sign-up')}?{urlencode({'next': request.path})}")
    account_holder(request)
    usual = describe_usual_night(first_usual_night(Club()))
    return render(request, "week/new_club.html", {**_CHOICES, "usual": usual})


@page
def usual_night(request: HttpRequest, id: int) -> HttpResponse:
    return render(request, "week/usual_night.html", _context(get_directed_club(viewer(request), id)))


@page
def new_night(request: HttpRequest, id: int) -> HttpResponse:
    club = get_directed_club(viewer(request), id)
    usual = usual_night_of(club.model)
    day = next_start(usual).date()
    while nights_on(club.model, day).exists():
        day = next_start(usual, after=day).date()
    context = _context(club) | {"day": day}
    if season := number_in(request, "season"):
        context["season_id"] = season
    return render(request, "week/new_night.html", context)


def _context(club: ClubInfo) -> dict[str, object]:
    usual, seasons = get_usual_night(club), club.model.seasons.filter(finished=False)
    return {**_CHOICES, "club": club, "usual": usual, "seasons": seasons, "season_id": usual.season}
