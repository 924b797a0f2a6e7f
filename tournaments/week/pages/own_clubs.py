"""A member's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.pages import page
from games.web.refusals import ForbiddenError
from tournaments.week.queries.own_clubs import own_clubs


@page
def own_page(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    if me is None:
        raise ForbiddenError("Sign in, or open your private link.", code="not_authenticated")
    return render(request, "week/own_page.html", {"own_clubs": own_clubs(me)})
