from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from tournaments.arenas.api.schedules import ScheduleViewSet
from tournaments.clubs.api.clubs import ClubViewSet
from tournaments.clubs.api.former_members import FormerMemberViewSet
from tournaments.clubs.api.joining import JoiningLinkViewSet, JoinView
from tournaments.clubs.api.members import ClaimView, MemberViewSet
from tournaments.clubs.api.notifications import ClubWebhookViewSet, RosterAddressesView
from tournaments.daily.api import challenges, days
from tournaments.events.api.nested import ID
from tournaments.events.api.seasons import SeasonViewSet
from tournaments.events.api.tournaments import TournamentViewSet
from tournaments.ladder.api import LadderView
from tournaments.nights.api.attendance import AttendanceViewSet
from tournaments.nights.api.penalties import PenaltyViewSet
from tournaments.nights.api.sittings import SittingViewSet
from tournaments.nights.api.tables import TableViewSet
from tournaments.open_tables import api as open_tables
from tournaments.spreadsheets.api.files import MemberImportView, ResultsView, RosterView
from tournaments.standings.api.players import PlayerViewSet
from tournaments.week.api.own_clubs import OwnClubsView

IN_TOURNAMENT = f"tournaments/(?P<tournament_id>{ID})"

router = SimpleRouter()
router.register("tournaments", TournamentViewSet, basename="tournament")
router.register(f"{IN_TOURNAMENT}/entries", AttendanceViewSet, basename="entry")
router.register(f"{IN_TOURNAMENT}/sittings", SittingViewSet, basename="sitting")
router.register(f"{IN_TOURNAMENT}/tables", TableViewSet, basename="table")
router.register(f"{IN_TOURNAMENT}/penalties", PenaltyViewSet, basename="penalty")
router.register("clubs", ClubViewSet, basename="club")
router.register(f"clubs/(?P<club_id>{ID})/members", MemberViewSet, basename="member")
router.register(f"clubs/(?P<club_id>{ID})/former-members", FormerMemberViewSet, basename="former-member")
router.register(f"clubs/(?P<club_id>{ID})/joining-links", JoiningLinkViewSet, basename="joining-link")
router.register(f"clubs/(?P<club_id>{ID})/webhooks", ClubWebhookViewSet, basename="club-webhook")
router.register("seasons", SeasonViewSet, basename="season")
router.register("schedules", ScheduleViewSet, basename="schedule")
router.register("players", PlayerViewSet, basename="player")

urlpatterns = [
    re_path(f"^{IN_TOURNAMENT}/roster/$", RosterView.as_view(), name="roster"),
    re_path(f"^{IN_TOURNAMENT}/results/$", ResultsView.as_view(), name="results"),
    path("me/clubs/", OwnClubsView.as_view(), name="own-clubs"),
    path("clubs/<int:club_id>/addresses/", RosterAddressesView.as_view(), name="club-addresses"),
    re_path(f"^clubs/(?P<club_id>{ID})/members/import/$", MemberImportView.as_view(), name="member-import"),
    path("claims/", ClaimView.as_view(), name="claims"),
    path("joins/", JoinView.as_view(), name="joins"),
    path("ladder/", LadderView.as_view(), name="ladder"),
    path("daily/", days.DailyView.as_view(), name="daily"),
    path("daily/listing/", days.ListingView.as_view(), name="daily-listing"),
    path("daily/<str:date>/", days.DayView.as_view(), name="daily-day"),
    path("daily/<str:date>/standings/", days.DayStandingsView.as_view(), name="daily-standings"),
    path("daily/<str:date>/replays/", days.DayReplaysView.as_view(), name="daily-replays"),
    path("players/<int:id>/strength/", days.StrengthView.as_view(), name="player-strength"),
    path("matches/<uuid:id>/challenge/", challenges.NewChallengeView.as_view(), name="new-challenge"),
    path("challenges/<slug:key>/", challenges.ChallengeView.as_view(), name="challenge"),
    path("open-tables/", open_tables.OpenTablesView.as_view(), name="open-tables"),
    path("clubmates/", open_tables.ClubmatesView.as_view(), name="clubmates"),
    path("matches/<uuid:id>/seats/<int:index>/opening/", open_tables.OpeningView.as_view(), name="opening"),
    path(
        "matches/<uuid:id>/seats/<int:index>/invitation/",
        open_tables.InvitationView.as_view(),
        name="invitation",
    ),
    path("matches/<uuid:id>/house-bots/", open_tables.HouseBotsView.as_view(), name="house-bots"),
    *router.urls,
]
