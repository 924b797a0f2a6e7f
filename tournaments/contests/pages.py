"""The form for a new contest, and what an arena's page shows of its terms."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.models import Player
from games.web.pages import number_in, page
from tournaments.contests.queries.entries import with_versions
from tournaments.contests.queries.terms import own_terms
from tournaments.events.models.event import Deals, EntryRule, Ranking
from tournaments.events.pages.forms import new_event_context
from tournaments.events.queries.entries import EntryInfo
from tournaments.events.queries.tournaments import TournamentInfo


@page
def new_contest(request: HttpRequest) -> HttpResponse:
    in_club = number_in(request, "club") is not None
    context = new_event_context(
        request,
        entry=EntryRule.MEMBERS if in_club else EntryRule.ANYONE,
        kept_private=in_club,
        entries_per_owner=1,
        deals=Deals.DUPLICATE,
        ranking=Ranking.ADJUSTED,
        results_hidden=True,
        directors_read_submissions=True,
    )
    return render(request, "contests/new_contest.html", context)


def contest_context(me: Player | None, arena: TournamentInfo, own: Sequence[EntryInfo]) -> dict[str, object]:
    """Return whether the visitor may still enter an arena, and which versions of their `own` bots play."""
    return {"own": own_terms(me, arena.model), "own_bots_entries": with_versions(arena.model, own)}
