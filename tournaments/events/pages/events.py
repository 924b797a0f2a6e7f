"""Tournaments, seasons and schedules, as anyone who may see them does."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.queries.bots import house_bots
from games.accounts.authentication import viewer
from games.play.queries.matches import find_matches, show_matches
from games.web.pages import account_holder, number_in, page
from games.web.reading import read, read_all, read_page
from tournaments.clubs.access import visible_clubs
from tournaments.clubs.models.club import Club
from tournaments.contests import pages as contests
from tournaments.events.access import visible_seasons
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.sitting import Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.events.pages.listing import coming_and_past
from tournaments.events.queries.seasons import get_season
from tournaments.events.queries.tournaments import get_tournament
from tournaments.standings.pages.standings import StandingsPanel
from tournaments.standings.ranking.order import TieBreak

Document = dict[str, Any]

RECENT = 8
TIE_BREAK_FIELDS = 3

_FEATURE_OF = {"contest": "contests", "schedule": "arenas"}


@page
def tournaments(request: HttpRequest) -> HttpResponse:
    context = {
        **coming_and_past(request, mine=request.GET.get("mine")),
        "seasons": read(request, "seasons/", limit=RECENT)["results"],
        "schedules": read(request, "schedules/", limit=RECENT)["results"],
    }
    return render(request, "events/tournaments.html", context)


@page
def new_event(request: HttpRequest, noun: str) -> HttpResponse:
    context: Document = {
        "clubs": Club.objects.filter(directors=account_holder(request)),
        "seasons": directed_seasons(request),
        "event": {"club": number_in(request, "club"), "season": number_in(request, "season")},
        "tie_breaks": _tie_break_fields([]),
    }
    if noun == "contest":
        context["event"] |= contests.suggested_terms(context["event"]["club"])
    if noun == "schedule":  # A club's bots practise among its members, even if its nights are public.
        context["event"]["kept_private"] = context["event"]["club"] is not None
    return render(request, f"{_FEATURE_OF.get(noun, 'events')}/new_{noun}.html", context)


@page
def tournament(request: HttpRequest, id: int) -> HttpResponse:
    route, me = f"tournaments/{id}/", viewer(request)
    event, entries = read(request, route), read_all(request, f"{route}entries/")
    entered = [entry for entry in entries if not entry["withdrawn_at"]]
    bots = [] if event["kind"] == "paper" else own_bots(request)
    ours = {bot["player_id"] for bot in bots} | ({me.pk} if me else set())
    context = {
        **event_context(request, event),
        **latest_seating(request, event),
        "standings": StandingsPanel(request, get_tournament(me, id)),
        "entries": [entry for entry in entered if not entry["waiting"]],
        "own_entries": [entry for entry in entered if entry["player_id"] in ours],
        "could_enter": _could_enter(request, event, bots, entered),
        "matches": show_matches(viewer(request), find_matches(viewer(request), tournament=id)[:RECENT]),
    }
    if event["kind"] == "arena":
        context["own"] = contests.own_terms(request, Tournament.objects.get(pk=id), entered)
        context["own_bots_entries"] = [entry for entry in entries if entry["player_id"] in ours]
    return render(request, "events/tournament.html", context)


@page
def season(request: HttpRequest, id: int) -> HttpResponse:
    context = {
        **event_context(request, read(request, f"seasons/{id}/")),
        "standings": StandingsPanel(request, get_season(viewer(request), id)),
        **coming_and_past(request, season=id),
    }
    return render(request, "events/season.html", context)


@page
def schedule(request: HttpRequest, id: int) -> HttpResponse:
    event, entrants = read(request, f"schedules/{id}/"), read_all(request, f"schedules/{id}/entries/")
    ours = [bot["handle"] for bot in own_bots(request)] + (house_bots() if event["directing"] else [])
    seasons = directed_seasons(request) if event["directing"] else []
    entered = {entrant["handle"] for entrant in entrants}
    context = {
        **event_context(request, event),
        "entrants": entrants,
        "seasons": [each for each in seasons if each["club"] == event["club"]],
        "route": f"schedules/{id}/",
        "own": contests.own_terms(request, Schedule.objects.get(pk=id), entrants),
        "extensions": contests.extensions(request, f"schedules/{id}/", event),
        "ours": ours,
        "could_enter": [handle for handle in ours if handle not in entered],
        "listing": read_page(request, "tournaments/", schedule=id),
    }
    return render(request, "arenas/schedule.html", context)


def event_context(request: HttpRequest, event: Document) -> Document:
    """An event, with its club and its season where the visitor may see them, and its settings' choices."""
    return {
        "event": event,
        "club": visible_clubs(viewer(request)).filter(pk=event["club"] or 0).first(),
        "season": visible_seasons(viewer(request)).filter(pk=event.get("season") or 0).first(),
        "tie_breaks": _tie_break_fields(event["tie_breaks"]),
    }


def _tie_break_fields(chosen: list[str]) -> Document:
    blanks = [""] * (TIE_BREAK_FIELDS - len(chosen))
    return {"chosen": [*chosen, *blanks], "offered": [tie_break.value for tie_break in TieBreak]}


def latest_seating(request: HttpRequest, event: Document) -> Document:
    """A club event's last published sitting, or the one that `?sitting=` names."""
    published = Sitting.objects.filter(tournament=event["id"], published_at__isnull=False)
    numbers = [] if event["kind"] == "arena" else sorted(published.values_list("number", flat=True))
    if not numbers:
        return {}
    asked = number_in(request, "sitting")
    sitting = read(
        request, f"tournaments/{event['id']}/sittings/{asked if asked in numbers else numbers[-1]}/"
    )
    me = viewer(request)
    own = [t for t in sitting["tables"] if me and any(each["player_id"] == me.pk for each in t["players"])]
    return {"sitting": sitting, "sitting_numbers": numbers, "own_table": own[0] if own else None}


def directed_seasons(request: HttpRequest) -> list[Document]:
    return [each for each in read_all(request, "seasons/", mine=True) if each["directing"]]


def own_bots(request: HttpRequest) -> list[Document]:
    me = viewer(request)
    bots = read_all(request, "bots/", mine=True) if me and me.has_account else []
    return [bot for bot in bots if bot["status"] != "retired"]


def _could_enter(
    request: HttpRequest, event: Document, bots: list[Document], entered: list[Document]
) -> list[Document]:
    """The visitor and their bots, as far as they suit the event and are not in it."""
    me = viewer(request)
    if event["ended_at"] or (event["kind"] == "arena" and event["status"] != "open"):
        return []
    people = []
    if (
        me
        and event["kind"] != "arena"
        and (me.has_account or me.memberships.filter(club=event["club"]).exists())
    ):
        people.append({"player_id": me.pk, "handle": me.handle, "name": me.name})
    taken = {entry["player_id"] for entry in entered}
    return [each for each in people + bots if each["player_id"] not in taken]
