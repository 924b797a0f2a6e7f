from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from tournaments.arenas.api.schedules import ScheduleViewSet
from tournaments.clubs.api.clubs import ClubViewSet
from tournaments.clubs.api.former_members import FormerMemberViewSet
from tournaments.clubs.api.joining import JoiningLinkViewSet, JoinView
from tournaments.clubs.api.members import ClaimView, MemberViewSet
from tournaments.events.api.nested import ID
from tournaments.events.api.seasons import SeasonViewSet
from tournaments.events.api.tournaments import TournamentViewSet
from tournaments.ladder.api import LadderView
from tournaments.nights.api.attendance import AttendanceViewSet
from tournaments.nights.api.penalties import PenaltyViewSet
from tournaments.nights.api.sittings import SittingViewSet
from tournaments.nights.api.tables import TableViewSet
from tournaments.spreadsheets.api.files import ResultsView, RosterView
from tournaments.standings.api.players import PlayerViewSet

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
router.register("seasons", SeasonViewSet, basename="season")
router.register("schedules", ScheduleViewSet, basename="schedule")
router.register("players", PlayerViewSet, basename="player")

urlpatterns = [
    re_path(f"^{IN_TOURNAMENT}/roster/$", RosterView.as_view(), name="roster"),
    re_path(f"^{IN_TOURNAMENT}/results/$", ResultsView.as_view(), name="results"),
    path("claims/", ClaimView.as_view(), name="claims"),
    path("joins/", JoinView.as_view(), name="joins"),
    path("ladder/", LadderView.as_view(), name="ladder"),
    *router.urls,
]
