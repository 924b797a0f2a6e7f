"""The home page: what is on now, what is next, the ladder, and a game in one click."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.queries.bots import house_bots
from games.accounts.authentication import viewer
from games.play.models.match import Match
from games.play.queries.matches import awaiting, belonging_to, find_matches, recently_active, show_matches
from games.play.queries.names import level_name
from games.web.pages import page
from sgtmajor.site.queries import featured_matches
from tournaments.arenas.queries.schedules import featured_schedules
from tournaments.clubs.access import banned_clubs
from tournaments.clubs.models.club import Club
from tournaments.clubs.pages.clubs import club
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import coming, left_open, list_tournaments
from tournaments.ladder.pages import with_bars
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.open_tables.queries import tables_open_to
from tournaments.standings.queries.rows import Row

SHOWN = 5


@page
def home(request: HttpRequest) -> HttpResponse:
    chosen = Club.objects.filter(is_home=True).exclude(pk__in=banned_clubs()).first()
    return club(request, chosen.pk) if chosen else play(request)


@page
def play(request: HttpRequest) -> HttpResponse:
    def is_shown(row: Row) -> bool:
        """Return whether to show a ladder row.

        Other people's bots are left out until their ratings settle, since anyone can make a bot.
        """
        return not row.provisional or row.player.owner in (None, me)

    me = viewer(request)
    featured = list_tournaments(me, featured=True)
    context: dict[str, object] = {
        "strengths": [(handle, level_name(handle)) for handle in house_bots()],
        "matches": show_matches(me, find_matches(me).filter(recently_active(), featured_matches())[:SHOWN]),
        "open_tables": show_matches(me, tables_open_to(me)[:SHOWN]),
        "running": featured.filter(~left_open(), status=Tournament.Status.RUNNING)[:SHOWN],
        "coming": coming(featured).filter(status=Tournament.Status.OPEN)[:SHOWN],
        "schedules": [schedule for schedule in featured_schedules(me)[:SHOWN] if schedule.active],
        "rows": [(row, bar) for row, bar in with_bars(ladder_rows(top=SHOWN)) if is_shown(row)],
    }
    if me:
        others = find_matches(me).filter(belonging_to(me), status__in=Match.UNFINISHED).exclude(awaiting=me)
        waiting_first = others.order_by("-status", "-created_at")
        context["own_matches"] = show_matches(me, [*awaiting(me)[:SHOWN], *waiting_first[: 2 * SHOWN]])
        context["own_tournaments"] = coming(list_tournaments(me, mine=True))[:SHOWN]
    return render(request, "site/home.html", context)
