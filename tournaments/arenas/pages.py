"""A schedule's page, and the form for a new one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.queries.bots import house_bots
from games.accounts.authentication import viewer
from games.web.pages import number_in, page, paginate
from tournaments.arenas.queries.schedules import describe_schedules, entrants, get_schedule
from tournaments.contests.queries.entries import describe_scheduled_bots
from tournaments.contests.queries.terms import list_extensions, own_terms
from tournaments.events.pages.events import active_bots, event_context
from tournaments.events.pages.forms import new_event_context
from tournaments.events.queries.seasons import directed_seasons
from tournaments.events.queries.tournaments import list_tournaments


@page
def new_schedule(request: HttpRequest) -> HttpResponse:
    # A club's bots practise in private among its members, even if the club's nights are public.
    context = new_event_context(request, kept_private=number_in(request, "club") is not None)
    return render(request, "arenas/new_schedule.html", context)


@page
def schedule(request: HttpRequest, id: int) -> HttpResponse:
    me = viewer(request)
    [event] = describe_schedules(me, [get_schedule(me, id)])
    bots = list(entrants(event.model).select_related("owner"))
    ours = [bot.handle for bot in active_bots(me)] + (house_bots() if event.directing else [])
    entered = {bot.handle for bot in bots}
    context = {
        **event_context(event),
        "entrants": describe_scheduled_bots(event.model, bots),
        "route": f"schedules/{id}/",
        "own": own_terms(me, event.model),
        "ours": ours,
        "could_enter": [handle for handle in ours if handle not in entered],
        "listing": paginate(request, list_tournaments(me).filter(schedule=id)),
    }
    if me and event.directing:
        context["seasons"] = [each for each in directed_seasons(me) if each.club == event.club]
        context["extensions"] = list_extensions(me, event.model)
    return render(request, "arenas/schedule.html", context)
