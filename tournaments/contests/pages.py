"""The form for a new contest, and what an arena's page shows of its terms."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from bots.workshop.queries.bots import house_bots
from games.accounts.models import Player
from games.web.pages import number_in, page
from tournaments.clubs.queries.duplicates import likely_duplicates
from tournaments.contests.queries.entries import with_versions
from tournaments.contests.queries.forecast import forecast
from tournaments.contests.queries.terms import anyone_has_time_left, list_extensions, own_terms
from tournaments.events.models.event import Deals, EntryRule, Ranking
from tournaments.events.models.tournament import Tournament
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


def desk_context(director: Player, arena: TournamentInfo, entries: Sequence[EntryInfo]) -> dict[str, object]:
    """Return the context of arenas/parts/desk_arena.html."""
    field = with_versions(arena.model, [entry for entry in entries if not entry.withdrawn_at])
    duplicates = likely_duplicates(arena.model.club) if arena.model.club else []
    if arena.status != Tournament.Status.OPEN:
        return {"field": field, "duplicates": duplicates}
    return {
        "field": field,
        "duplicates": duplicates,
        "house_bots": house_bots(),
        "forecast": forecast(arena.model),
        "extensions": list_extensions(director, arena.model),
        "entries_open": not arena.entries_close_at or arena.entries_close_at > timezone.now(),
        "still_open": anyone_has_time_left(arena.model),
    }
