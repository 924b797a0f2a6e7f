"""This page has the form for a new match. It is in the `bots` app because it offers the house bots."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.queries.bots import house_bots
from games.play.queries.names import level_name
from games.web.pages import page


@page
def new_match(request: HttpRequest) -> HttpResponse:
    levels = [(handle, level_name(handle)) for handle in house_bots()]
    return render(request, "driving/new_match.html", {"house_bots": levels})
