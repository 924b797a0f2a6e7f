from django.urls import path
from rest_framework.routers import SimpleRouter

from tournaments.api.entries import EntryViewSet
from tournaments.api.nested import ID
from tournaments.api.players import PlayerViewSet
from tournaments.api.schedules import ScheduleViewSet
from tournaments.api.seasons import SeasonViewSet
from tournaments.api.standings import LadderView
from tournaments.api.tournaments import TournamentViewSet

IN_TOURNAMENT = f"tournaments/(?P<tournament_id>{ID})"

router = SimpleRouter()
router.register("tournaments", TournamentViewSet, basename="tournament")
router.register(f"{IN_TOURNAMENT}/entries", EntryViewSet, basename="entry")
router.register("seasons", SeasonViewSet, basename="season")
router.register("schedules", ScheduleViewSet, basename="schedule")
router.register("players", PlayerViewSet, basename="player")

urlpatterns = [path("ladder/", LadderView.as_view(), name="ladder"), *router.urls]
