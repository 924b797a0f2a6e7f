"""Sharing a friendly match's score pad with the others at the table."""

from typing import Any
from uuid import UUID

import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.accounts.authentication import viewer
from games.paper import services as paper
from games.play.services.progress import load_seats
from games.web.pages import origin_of, page


def sharing_of(request: HttpRequest, friendly: dict[str, Any]) -> dict[str, str] | None:
    """The link that shares a pad, and its QR code, for someone who keeps its score."""
    if not friendly["key"]:
        return None
    origin = origin_of(request)
    address = f"{origin}{reverse('shared-pad', args=[friendly['id']])}?key={friendly['key']}"
    return {"address": address, "code": segno.make_qr(address).svg_data_uri(omitsize=True, light="#fff")}


@page
def shared_pad(request: HttpRequest, id: UUID) -> HttpResponse:
    key, me = request.GET.get("key", ""), viewer(request)
    match = paper.shared_friendly(id, key)
    if match is None:
        raise Http404
    if me and paper.keeps_score(match, me):
        return redirect(f"/matches/{id}/")
    names = [seat.player.name for seat in load_seats(match) if seat.player]
    return render(request, "paper/shared_pad.html", {"match": match, "key": key, "names": names})
