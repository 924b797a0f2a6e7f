from django.urls import path

from tournaments.arenas.pages import new_schedule, schedule
from tournaments.calendar import pages as calendar
from tournaments.clubs.pages import clubs, joining, slips
from tournaments.clubs.pages.join import join
from tournaments.clubs.pages.notifications import notifications
from tournaments.contests.pages import new_contest
from tournaments.daily.pages import days
from tournaments.events.pages import events
from tournaments.ladder.pages import ladder
from tournaments.nights.pages import desk, score_sheets, tables
from tournaments.standings.pages import sharing
from tournaments.standings.pages.all_time import all_time
from tournaments.week.pages.answer import answer
from tournaments.week.pages.forms import new_club, new_night, usual_night
from tournaments.week.pages.own_clubs import own_page

urlpatterns = [
    path("daily/", days.day, name="daily"),
    path("daily/<str:date>/", days.day, name="daily-day"),
    path("challenges/<slug:key>/", days.challenge, name="challenge"),
    path("ladder/", ladder, name="ladder"),
    path("tournaments/", events.tournaments, name="tournaments"),
    path("tournaments/new/", events.new_tournament, name="new-tournament"),
    path("tournaments/new/contest/", new_contest, name="new-contest"),
    path("tournaments/<int:id>/", events.tournament, name="tournament"),
    path("tournaments/<int:id>/desk/", desk.desk, name="desk"),
    path("tournaments/<int:id>/projector/", desk.projector, name="projector"),
    path(
        "tournaments/<int:id>/sittings/<int:number>/sheets/", score_sheets.score_sheets, name="score-sheets"
    ),
    path("tournaments/<int:id>/tables/<int:table_id>/", tables.table, name="table"),
    path("tournaments/<int:id>/answer/<str:key>/", answer, name="answer"),
    path("seasons/new/", events.new_season, name="new-season"),
    path("seasons/<int:id>/", events.season, name="season"),
    path("schedules/new/", new_schedule, name="new-schedule"),
    path("schedules/<int:id>/", schedule, name="schedule"),
    *(
        path(f"{kind}/<int:id>/{ending}/", view, {"kind": kind}, name=f"{kind}-{ending}")
        for kind in ("tournaments", "seasons")
        for ending, view in (
            ("print", sharing.printed),
            ("embed", sharing.framed),
            ("picture", sharing.picture),
        )
    ),
    path("clubs/<int:id>/all-time/", all_time, name="all-time"),
    path("clubs/<int:id>/nights.ics", calendar.nights, name="club-calendar"),
    path("clubs/<int:id>/notifications/", notifications, name="club-notifications"),
    path("clubs/<int:id>/slips/", slips.slips, name="slips"),
    path("join/<str:secret>/", join, name="join"),
    path("me/", own_page, name="own-page"),
    path("clubs/new/", new_club, name="new-club"),
    path("clubs/<int:id>/usual-night/", usual_night, name="usual-night"),
    path("clubs/<int:id>/nights/new/", new_night, name="new-night"),
    path("clubs/", clubs.clubs, name="clubs"),
    path("clubs/<int:id>/", clubs.club, name="club"),
    path("clubs/<int:id>/joining-links/", joining.joining_links, name="joining-links"),
]
