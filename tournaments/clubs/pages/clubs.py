"""Clubs, their members and their events."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.pages import page, paginate
from tournaments.arenas.queries.schedules import list_schedules
from tournaments.calendar import pages as calendar
from tournaments.clubs.queries.clubs import describe_clubs, get_club, list_clubs
from tournaments.clubs.queries.duplicates import likely_duplicates
from tournaments.clubs.queries.former_members import who_may_return
from tournaments.clubs.queries.members import list_members
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.pages.listing import coming_and_past
from tournaments.events.queries.seasons import list_seasons
from tournaments.events.queries.tournaments import coming, describe_tournaments, list_tournaments, past
from tournaments.standings.pages.sharing import brief_rows, final_note
from tournaments.standings.queries.visible import get_standings
from tournaments.week.models import FREQUENCIES
from tournaments.week.queries.usual_night import get_usual_night

LEADERS = 5
MEMBERS_ON_A_PAGE = 50


@page
def clubs(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    context = {
        "listing": paginate(request, list_clubs(me)).convert(lambda rows: describe_clubs(me, rows)),
        "mine": describe_clubs(me, list_clubs(me, mine=True)),
        "left": me.former_memberships.exclude(club__members__player=me).select_related("club") if me else [],
    }
    return render(request, "clubs/clubs.html", context)


@page
def club(request: HttpRequest, id: int) -> HttpResponse:
    me = viewer(request)
    club, seasons = get_club(me, id), list(list_seasons(me).filter(club=id))
    members = list_members(me, club) if club.is_inside else None
    usual = get_usual_night(club) if club.directing else None
    context = {
        "club": club,
        "members": members,
        "members_page": paginate(request, members or [], MEMBERS_ON_A_PAGE, "members"),
        "usual": usual,
        "frequency": FREQUENCIES[usual.every] if usual else "",
        "needs_members": usual and usual.is_set and len(members or ()) <= 1,
        "former_members": who_may_return(club.model) if club.directing else [],
        "duplicates": likely_duplicates(club.model) if club.directing else [],
        "seasons": seasons,
        "schedules": list_schedules(me).filter(club=id),
        "calendar": calendar.address(request, id, me if club.is_inside else None),
        **coming_and_past(request, list_tournaments(me).filter(club=id)),
        **_news(me, id, seasons),
    }
    return render(request, "clubs/club.html", context)


def _news(me: Player | None, club_id: int, seasons: list[Season]) -> dict[str, object]:
    """Return the next night, the last night's winners, and the leaders of the current season."""
    nights = list_tournaments(me).filter(club=club_id).exclude(kind=Tournament.Kind.ARENA)
    next_night = coming(nights).first()
    last_night = past(nights).filter(status=Tournament.Status.FINISHED).first()
    news: dict[str, object] = {"last_night": last_night}
    if next_night:
        [news["next_night"]] = describe_tournaments(me, [next_night])
    if last_night:
        news["winners"] = [row for row in brief_rows(get_standings(me, last_night)) if row.place == 1]
    current = [night.season_id for night in (next_night, last_night) if night]
    for season in (each for pk in dict.fromkeys(current) for each in seasons if each.pk == pk):
        if leaders := brief_rows(get_standings(me, season))[:LEADERS]:
            return news | {"league": season, "leaders": leaders, "final_note": final_note(leaders)}
    return news
