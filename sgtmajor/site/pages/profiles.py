"""A page for each player and bot, and the workshop in which a bot's author enters it for tournaments."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.pages import workshop_context
from games.pages.reading import page


@page
def workshop(request: HttpRequest, handle: str) -> HttpResponse:
    return render(request, "bots/workshop.html", workshop_context(request, handle))
