"""Sharing a friendly match's score pad with the others at the table."""

from dataclasses import dataclass
from uuid import UUID

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.accounts.authentication import viewer
from games.paper.queries import get_shared_friendly, keeps_score, players_of
from games.web.pages import origin_of, page


@dataclass(frozen=True)
class SharingLink:
    address: str
    code: str
    """The address as a QR code, in a data URI."""


def sharing_link(request: HttpRequest, match_id: UUID, key: str) -> SharingLink:
    address = f"{origin_of(request)}{reverse('shared-pad', args=[match_id])}?key={key}"
    return SharingLink(address, segno.make_qr(address).svg_data_uri(omitsize=True, light="#fff"))


@page
def shared_pad(request: HttpRequest, id: UUID) -> HttpResponse:
    key, me = request.GET.get("key", ""), viewer(request)
    match = get_shared_friendly(id, key)
    if me and keeps_score(match, me):
        return redirect(f"/matches/{id}/")
    names = [player.name for player in players_of(match)]
    return render(request, "paper/shared_pad.html", {"match": match, "key": key, "names": names})
