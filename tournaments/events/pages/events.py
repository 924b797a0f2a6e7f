"""The pages of tournaments and seasons, and what the pages of all events share."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from bots.workshop.queries.bots import BotDetails, own_bots
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.queries.matches import find_matches, show_matches
from games.web import revisions
from games.web.pages import number_in, page
from games.web.refusals import ForbiddenError
from tournaments.arenas.queries.schedules import list_schedules
from tournaments.contests.pages import contest_context
from tournaments.events.models.tournament import Tournament
from tournaments.events.pages.forms import new_event_context, tie_break_fields
from tournaments.events.pages.listing import coming_and_past
from tournaments.events.pages.shared_parts import SharedParts
from tournaments.events.queries.audiences import audience_of
from tournaments.events.queries.entries import EntryInfo, list_entries
from tournaments.events.queries.events import EventInfo, visible_parents
from tournaments.events.queries.seasons import get_season, list_seasons
from tournaments.events.queries.tournaments import TournamentInfo, get_tournament, list_tournaments
from tournaments.nights.pages.seating import seating_panel
from tournaments.standings.pages.standings import StandingsPanel

RECENT = 8


@page
def tournaments(request: HttpRequest) -> HttpResponse:
    me, mine = viewer(request), request.GET.get("mine", "").lower() in ("true", "1")
    if mine and me is None:
        raise ForbiddenError("Sign in to see your own tournaments.", code="not_authenticated")
    context = {
        **coming_and_past(request, list_tournaments(me, mine=mine)),
        "seasons": list_seasons(me)[:RECENT],
        "schedules": list_schedules(me)[:RECENT],
    }
    return render(request, "events/tournaments.html", context)


@page
def new_tournament(request: HttpRequest) -> HttpResponse:
    if (club := number_in(request, "club")) and "kind" not in request.GET:
        return redirect(f"{reverse('new-night', args=[club])}?season={number_in(request, 'season') or ''}")
    return render(request, "events/new_tournament.html", new_event_context(request))


@page
def new_season(request: HttpRequest) -> HttpResponse:
    return render(request, "events/new_season.html", new_event_context(request))


@page
def tournament(request: HttpRequest, id: int) -> HttpResponse:
    me = viewer(request)
    audience = audience_of(me, id)
    event = revisions.shared(request, lambda: get_tournament(me, id), "tournament", audience)
    on_paper = event.kind == Tournament.Kind.PAPER
    seating = seating_panel(request, event)
    entries = revisions.shared(request, lambda: list_entries(me, event), "entries", audience)
    shared_parts = SharedParts(request, audience, event, entries, seating)
    if on_paper and revisions.ONLY_SHARED in request.GET:
        return shared_parts.response()
    entered = [entry for entry in entries if not entry.withdrawn_at]
    bots = [] if on_paper else active_bots(me)
    own_players = {bot.player_id for bot in bots} | ({me.pk} if me else set())
    context = {
        **event_context(event),
        "seating": seating,
        "rests_on": shared_parts.rests_on(me),
        "own_table": seating.tables_by_player.get(me.pk) if seating and me else None,
        "sits_out": seating and me and me.pk in seating.byes,
        "standings": StandingsPanel(request, event),
        "entries": [entry for entry in entered if not entry.waiting],
        "own_entries": [entry for entry in entered if entry.player_id in own_players],
        "could_enter": _could_enter(me, event, bots, entered),
        "matches": [] if on_paper else show_matches(me, find_matches(me, tournament=id)[:RECENT]),
    }
    if event.is_arena:
        context |= contest_context(me, event, [entry for entry in entries if entry.player_id in own_players])
    return render(request, "events/tournament.html", context)


@page
def season(request: HttpRequest, id: int) -> HttpResponse:
    event = get_season(viewer(request), id)
    context = {
        **event_context(event),
        "standings": StandingsPanel(request, event),
        **coming_and_past(request, list_tournaments(viewer(request)).filter(season=id)),
    }
    return render(request, "events/season.html", context)


def event_context(event: EventInfo) -> dict[str, object]:
    """Return the context for an event, with its club and its season if the visitor may see them."""
    club, season = visible_parents(event.model)
    return {"event": event, "club": club, "season": season, "tie_breaks": tie_break_fields(event.tie_breaks)}


def active_bots(me: Player | None) -> list[BotDetails]:
    return [bot for bot in own_bots(me) if bot.status != "retired"]


def _could_enter(
    me: Player | None, event: TournamentInfo, bots: Sequence[BotDetails], entered: Sequence[EntryInfo]
) -> list[Player | BotDetails]:
    """Return the visitor and their bots, leaving out any that cannot enter or already have."""
    if me is None or event.ended_at or (event.is_arena and event.status != Tournament.Status.OPEN):
        return []
    taken = {entry.player_id for entry in entered}
    free_bots = [bot for bot in bots if bot.player_id not in taken]
    if event.is_arena or me.pk in taken:
        return [*free_bots]
    may_enter = me.has_account or me.memberships.filter(club=event.club).exists()
    return [me, *free_bots] if may_enter else [*free_bots]
