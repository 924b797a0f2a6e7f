"""Score sheets to print, each with a QR code for its table's score pad."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard
from games.web.pages import origin_of, page
from games.web.reading import read
from tournaments.nights.pages.tables import Document, names_at

OPEN_ENDED_ROWS = 18
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@page
def score_sheets(request: HttpRequest, id: int, number: int) -> HttpResponse:
    event, sitting = (
        read(request, f"tournaments/{id}/"),
        read(request, f"tournaments/{id}/sittings/{number}/"),
    )
    origin, rules = (
        origin_of(request),
        Rules.restore(event["rules"]),
    )
    sheets = []
    for table in sitting["tables"]:
        address = origin + reverse("table", args=[id, table["id"]])
        code = segno.make_qr(address, error="m").svg_data_uri(omitsize=True, light="#fff")
        grids = [_grid(rules, table, match) for match in table["matches"]]
        sheets.append({"table": table, "address": address, "code": code, "grids": grids})
    out_of_reach = urlsplit(origin).hostname in THIS_COMPUTER
    context = {"event": event, "sitting": sitting, "sheets": sheets, "out_of_reach": out_of_reach}
    return render(request, "nights/score_sheets.html", context)


def _grid(rules: Rules, table: Document, match: Document) -> dict[str, Any]:
    """Each round's dealer and targets. Bids are left for the players to write."""
    names = names_at(table, match)
    first_dealer = match["scorecard"]["first_dealer"] if match["scorecard"] else 0
    count = match["rounds"] or min(rules.round_limit, OPEN_ENDED_ROWS)
    deals = [Scorecard(rules, first_dealer + offset) for offset in range(count)]
    rounds = [
        {"dealer": deal.dealer, "targets": [None] * len(names) if rules.bidding else deal.targets()}
        for deal in deals
    ]
    return {"number": match["number"], "names": names, "rounds": rounds}
