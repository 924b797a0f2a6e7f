"""The page that explains how to play."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.learning.queries import list_presets
from games.web.pages import page


@page
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/rules.html", {"presets": list_presets()})
