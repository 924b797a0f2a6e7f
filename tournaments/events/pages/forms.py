"""This module gives the starting values of the forms that make and change an event."""

from collections.abc import Sequence

from django.http import HttpRequest

from games.web.pages import account_holder, number_in
from tournaments.events.queries.seasons import directed_seasons
from tournaments.standings.ranking.order import TieBreak

TIE_BREAK_FIELDS = 3


def new_event_context(request: HttpRequest, **suggested: object) -> dict[str, object]:
    """Return the context of a form for a new event, whose fields start with the `suggested` values."""
    me = account_holder(request)
    return {
        "clubs": me.directed_clubs.all(),
        "seasons": directed_seasons(me),
        "event": {"club": number_in(request, "club"), "season": number_in(request, "season"), **suggested},
        "tie_breaks": tie_break_fields([]),
    }


def tie_break_fields(chosen: Sequence[str]) -> dict[str, list[str]]:
    blanks = [""] * (TIE_BREAK_FIELDS - len(chosen))
    return {"chosen": [*chosen, *blanks], "offered": [tie_break.value for tie_break in TieBreak]}
