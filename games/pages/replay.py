"""A finished match, move by move. The referee replays it, so the browser needs no rules."""

from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.models import Match
from games.pages.matches import seat_names
from games.pages.reading import number_in, page, read
from games.rules import dealing
from games.rules.game import Game
from games.rules.record import Record
from games.rules.ruleset import Rules
from games.rules.scorecard import RoundResult
from games.rules.state import RoundState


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
    rounds = record["rounds"]
    earlier = [
        RoundResult(each["dealer"], each["trump"], each["targets"], each["tricks_won"], each["scores"])
        for each in rounds[: number - 1]
    ]
    rules, deal = Rules.restore(record["rules"]), partial(dealing.deal, record["seed"])
    game = Game(rules, deal, rounds[0]["dealer"], earlier)
    state = game.round
    # The referee may already have handed someone the kitty.
    steps = [_step(game, state, None) | {"hands": state.deal.hands, "kitty": state.deal.kitty}]
    for move in rounds[number - 1]["moves"]:
        game.apply(move["seat"], move["choice"])
        steps.append(_step(game, state, move))
    return steps


def _step(game: Game, state: RoundState, move: dict[str, Any] | None) -> dict[str, Any]:
    """`state` is kept apart from `game`, which deals the next round as soon as this one ends."""
    view = {
        "seat": None,
        "round": state.number,
        "dealer": state.dealer,
        "trump": state.trump,
        "targets": state.targets[:],
        "bids": state.bids[:],
        "meez": state.meez[:],
        "totals": game.scorecard.totals,
        "tricks_won": state.tricks_won[:],
        "tricks": state.tricks[-1:],
        "trick": {"leader": state.leader, "cards": state.trick[:]},
        "to_move": game.decision.seat if game.decision and state.result is None else None,
        "exchanges": [
            {"from": e.giver, "to": e.receiver, "count": e.count, "given": e.given, "returned": e.returned}
            for e in state.exchanges
        ],
    }
    return {"move": move, "view": view, "hands": [hand[:] for hand in state.hands], "kitty": state.kitty[:]}
