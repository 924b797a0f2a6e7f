from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.notifications.queries import webhooks_of
from games.web.pages import account_holder, page
from tournaments.clubs.queries.addresses import roster_addresses
from tournaments.clubs.queries.clubs import get_directed_club


@page
def notifications(request: HttpRequest, id: int) -> HttpResponse:
    club = get_directed_club(account_holder(request), id).model
    addresses = roster_addresses(club)
    context = {
        "club": club,
        "addresses": addresses,
        "unasked": sum(each.status is None for each in addresses),
        "destinations": webhooks_of(club.group),
        "route": f"clubs/{club.pk}/webhooks/",
    }
    return render(request, "clubs/notifications.html", context)
