"""Clubs, their members and their events."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.reading import page, read, read_all, read_page


@page
def clubs(request: HttpRequest) -> HttpResponse:
    mine = read_all(request, "clubs/", mine=True) if viewer(request) else []
    return render(request, "tournaments/clubs.html", {"listing": read_page(request, "clubs/"), "mine": mine})


@page
def club(request: HttpRequest, id: int) -> HttpResponse:
    found, me = read(request, f"clubs/{id}/"), viewer(request)
    directing = me is not None and (me.is_admin or any(each["id"] == me.pk for each in found["directors"]))
    belongs = directing or (me is not None and me.memberships.filter(club=id).exists())
    context = {
        "club": found,
        "directing": directing,
        "members": read_all(request, f"clubs/{id}/members/") if belongs else None,
        "former_members": read_all(request, f"clubs/{id}/former-members/") if directing else [],
        "seasons": read_all(request, "seasons/", club=id),
        "listing": read_page(request, "tournaments/", club=id),
    }
    return render(request, "tournaments/club.html", context)
