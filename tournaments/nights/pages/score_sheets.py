"""Score sheets to print, each with a QR code for its table's score pad."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from games.accounts.authentication import viewer
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard
from games.web.pages import origin_of, page
from tournaments.events.queries.tournaments import get_tournament
from tournaments.nights.queries.sittings import MatchInfo, TableInfo, describe_seats, get_sitting

OPEN_ENDED_ROWS = 18
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@page
def score_sheets(request: HttpRequest, id: int, number: int) -> HttpResponse:
    event, origin = get_tournament(viewer(request), id), origin_of(request)
    [sitting] = describe_seats(event, [get_sitting(event, number)])
    sheets = []
    for table in sitting.tables:
        address = origin + reverse("table", args=[id, table.id])
        code = segno.make_qr(address, error="m").svg_data_uri(omitsize=True, light="#fff")
        grids = [_grid(event.rules, table, match) for match in table.matches]
        forgiven = _forgiven_rounds(event.rules, max((len(grid["rounds"]) for grid in grids), default=0))
        sheets.append(
            {"table": table, "address": address, "code": code, "grids": grids, "forgiven": forgiven}
        )
    out_of_reach = urlsplit(origin).hostname in THIS_COMPUTER
    context = {"event": event, "sitting": sitting, "sheets": sheets, "out_of_reach": out_of_reach}
    return render(request, "nights/score_sheets.html", context)


def _forgiven_rounds(rules: Rules, count: int) -> list[int]:
    """Return the rounds after the first that have no exchange because debts are forgiven."""
    if rules.exchange == "none":
        return []
    return list(filter(Scorecard(rules, 0).is_forgiven, range(2, count + 1)))


def _grid(rules: Rules, table: TableInfo, match: MatchInfo) -> dict[str, Any]:
    """Return a match's rows, with each round's dealer and targets. Bids are left for the players to write."""
    names = table.names(match.entries)
    first_dealer = match.scorecard["first_dealer"] if match.scorecard else 0
    count = match.rounds or min(rules.round_limit, OPEN_ENDED_ROWS)
    deals = [Scorecard(rules, first_dealer + offset) for offset in range(count)]
    rounds = [
        {"dealer": deal.dealer, "targets": [None] * len(names) if rules.bidding else deal.targets()}
        for deal in deals
    ]
    return {"number": match.number, "names": names, "rounds": rounds}
