"""The replay of a finished match, with its review."""

from dataclasses import asdict, dataclass
from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bots.review.evaluation.match import MatchReview
from bots.review.services.reviews import review_of
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.pages.replay_steps import steps_of
from games.play.queries.matches import ShownMatch, get_match, show_match
from games.play.queries.records import record_of_match
from games.rules.record import Record
from games.web.pages import number_in, page
from games.web.refusals import RefusalError


@dataclass(frozen=True)
class MissingReview:
    status: Literal["queued", "absent"]
    problem: str | None = None


@page
def replay(request: HttpRequest, id: UUID) -> HttpResponse:
    me = viewer(request)
    match = get_match(me, id)
    shown = show_match(me, match)
    # A match on paper has no seed, and a match whose deal is still in play does not show its seed.
    if shown.status != Match.Status.FINISHED or shown.seed is None or shown.is_pruned:
        return redirect("match", id)
    you, seat = _seats_to_follow(request, shown)
    extra = {"match": id, "known": me is not None, "you": you, "seat": seat}
    context = replay_context(request, record_of_match(match), shown.names, _review(match), **extra)
    return render(request, "play/replay.html", context | {"match": shown})


def replay_context(
    request: HttpRequest,
    record: Record,
    names: list[str],
    review: MatchReview | MissingReview | None = None,
    **extra_setup: object,
) -> dict[str, object]:
    """Return what play/replay.html needs to show any record, whether or not it is stored here."""
    rounds = range(1, len(record["rounds"]) + 1)
    number = min(number_in(request, "round") or 1, rounds[-1])
    setup = {
        "match": None,
        "names": names,
        "rules": record["rules"],
        "totals": record["totals"],
        "steps": steps_of(record, number),
        "start": number_in(request, "move") or 0,
        "trying": "try" in request.GET,
        "review": _for_round(review, number),
        "seat": _seat_asked_for(request) or 0,
        "you": None,
        **extra_setup,
    }
    opens_on_story = not {"round", "move"} & request.GET.keys()
    return {
        "names": names,
        "rounds": rounds,
        "round": number,
        "setup": setup,
        "opens_on_story": opens_on_story,
    }


def _review(match: Match) -> MatchReview | MissingReview | None:
    """Return the match's review, or the reason that it is missing, or None if this site makes no reviews."""
    try:
        return review_of(match) or MissingReview("queued")
    except RefusalError as refusal:
        if refusal.code == "reviews_off":
            return None
        return MissingReview("absent", refusal.detail if refusal.code == "review_failed" else None)


def _for_round(review: MatchReview | MissingReview | None, number: int) -> dict[str, object] | None:
    """Return the review as the page's script takes it, with the decisions of one round only."""
    if review is None:
        return None
    if isinstance(review, MissingReview):
        return asdict(review)
    decisions = [decision for decision in review["decisions"] if decision["round"] == number]
    return {"status": "ready", **review, "decisions": decisions}


def _seats_to_follow(request: HttpRequest, match: ShownMatch) -> tuple[int | None, int]:
    """Return the visitor's own seat, and the seat that the replay follows.

    The replay follows the seat asked for, or else the visitor's, or their bot's, or the first seat that holds
    no house bot.
    """
    me = viewer(request)
    players = {seat.index: seat.player for seat in match.seats if seat.player}
    you = next((index for index, player in players.items() if player == me), None)
    own_bots = [index for index, player in players.items() if me and player.owner_id == me.pk]
    others = [index for index, player in players.items() if player.kind != Player.Kind.HOUSE]
    candidates = (_seat_asked_for(request), you, *own_bots, *others, 0)
    return you, next(seat for seat in candidates if seat is not None)


def _seat_asked_for(request: HttpRequest) -> int | None:
    seat = number_in(request, "seat")
    return seat if seat in (0, 1, 2) else None
