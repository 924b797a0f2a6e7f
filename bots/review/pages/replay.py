"""The replay of a finished match, with its review."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.access import own_seats
from games.play.models.match import Match
from games.play.pages.replay_steps import steps_of
from games.play.pages.seats import Document, seat_names
from games.rules.record import Record
from games.web.pages import number_in, page
from games.web.reading import RelayedError, read


@page
def replay(request: HttpRequest, id: UUID) -> HttpResponse:
    match = read(request, f"matches/{id}/")
    if match["kind"] == Match.Kind.PAPER or match["status"] != Match.Status.FINISHED:
        return redirect("match", id)
    if match["seed"] is None or Match.objects.filter(pk=id, pruned_at__isnull=False).exists():
        return redirect("match", id)  # Its page has the result, and says why the cards are not shown.
    record = read(request, f"matches/{id}/record/")
    context = replay_context(request, record, seat_names(match), _review(request, id))
    context["setup"] |= {
        "match": match["id"],
        "known": viewer(request) is not None,
        **_whose_story(request, match),
    }
    return render(request, "play/replay.html", context | {"match": match})


def replay_context(
    request: HttpRequest, record: Record, names: list[str], review: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """What play/replay.html needs for any record, stored or not. `review` may come from `review_match`."""
    rounds = range(1, len(record["rounds"]) + 1)
    number = min(number_in(request, "round") or 1, rounds[-1])
    if review and "decisions" in review:
        decisions = [decision for decision in review["decisions"] if decision["round"] == number]
        review = {"status": "ready", **review, "decisions": decisions}
    setup = {
        "match": None,
        "names": names,
        "rules": record["rules"],
        "totals": record["totals"],
        "steps": steps_of(record, number),
        "start": number_in(request, "move") or 0,
        "trying": "try" in request.GET,
        "review": review,
        "seat": _seat_asked_for(request) or 0,
        "you": None,
    }
    opens_on_story = not {"round", "move"} & request.GET.keys()
    return {
        "names": names,
        "rounds": rounds,
        "round": number,
        "setup": setup,
        "opens_on_story": opens_on_story,
    }


def _review(request: HttpRequest, match_id: UUID) -> Document | None:
    try:
        found: Document = read(request, f"matches/{match_id}/review/")
    except RelayedError as refusal:
        if refusal.code == "reviews_off":
            return None
        return {"status": "absent", "problem": refusal.detail if refusal.code == "review_failed" else None}
    return found


def _whose_story(request: HttpRequest, match: Document) -> Document:
    """The seat asked for; or else the visitor's, their bot's, or the first that is no house bot's."""
    me = viewer(request)
    own = dict(own_seats(me).filter(match=match["id"]).values_list("player", "index")) if me else {}
    you = own.get(me.pk) if me else None
    kinds = [seat["player"]["kind"] for seat in match["seats"]]
    others = [index for index, kind in enumerate(kinds) if kind != Player.Kind.HOUSE]
    candidates = (_seat_asked_for(request), you, *own.values(), *others, 0)
    return {"you": you, "seat": next(seat for seat in candidates if seat is not None)}


def _seat_asked_for(request: HttpRequest) -> int | None:
    seat = number_in(request, "seat")
    return seat if seat in (0, 1, 2) else None
