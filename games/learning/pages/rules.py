"""How to play."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.web.reading import page, read


@page
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/rules.html", read(request, "rules/"))
