"""A finished match, move by move. The referee replays it, so the browser needs no rules."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.models import Match
from games.pages.seats import seat_names
from games.rules.record import Record
from games.rules.replay import ReplayPosition, positions
from games.web.reading import number_in, page, read


@page
def replay(request: HttpRequest, id: UUID) -> HttpResponse:
    match = read(request, f"matches/{id}/")
    if match["kind"] == Match.Kind.PAPER or match["status"] != Match.Status.FINISHED:
        return redirect("match", id)
    record = read(request, f"matches/{id}/record/")
    rounds = range(1, len(record["rounds"]) + 1)
    number = min(number_in(request, "round") or 1, rounds[-1])
    setup = {
        "names": seat_names(match),
        "rules": record["rules"],
        "steps": steps_of(record, number),
        "start": number_in(request, "move") or 0,
    }
    context = {"match": match, "names": setup["names"], "rounds": rounds, "round": number, "setup": setup}
    return render(request, "games/replay.html", context)


def steps_of(record: Record, number: int) -> list[dict[str, Any]]:
    """One round as it was dealt, and then after each of its moves."""
    steps: list[dict[str, Any]] = []
    for position in positions(record):
        if position.round.number == number:
            made = position.round.moves
            steps.append(_step(position, made[-1].document() if made else None))
            if position.move is None:
                # The referee may have handed someone the kitty before the first move.
                steps[0] |= {"hands": position.round.deal.hands, "kitty": position.round.deal.kitty}
                break
    return steps


def _step(position: ReplayPosition, move: dict[str, Any] | None) -> dict[str, Any]:
    state = position.round
    view = {
        "seat": None,
        "round": state.number,
        "dealer": state.dealer,
        "trump": state.trump,
        "targets": state.targets[:],
        "bids": state.bids[:],
        "meez": state.meez[:],
        "totals": position.game.scorecard.totals,
        "tricks_won": state.tricks_won[:],
        "tricks": state.tricks[-1:],
        "trick": {"leader": state.leader, "cards": state.trick[:]},
        "to_move": position.move.seat if position.move else None,
        "exchanges": [
            {"from": e.giver, "to": e.receiver, "count": e.count, "given": e.given, "returned": e.returned}
            for e in state.exchanges
        ],
    }
    return {"move": move, "view": view, "hands": [hand[:] for hand in state.hands], "kitty": state.kitty[:]}
