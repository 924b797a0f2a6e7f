"""How to play."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.web.pages import page
from games.web.reading import read


@page
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/rules.html", read(request, "rules/"))
