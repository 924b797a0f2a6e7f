from django.urls import include, path

from games.learning import api as learning
from games.paper.api import pads
from games.play.api import friendly, table

urlpatterns = [
    path("matches/<uuid:id>/observation/", table.ObservationView.as_view(), name="observation"),
    path("matches/<uuid:id>/spectate/", table.SpectateView.as_view(), name="spectate"),
    path("players/<int:id>/friendly-matches/", friendly.FriendlyView.as_view(), name="friendly-matches"),
    path("turns/", table.TurnsView.as_view(), name="turns"),
    path("paper-matches/", pads.PaperMatchesView.as_view(), name="paper-matches"),
    path("paper-matches/<uuid:id>/", pads.PaperMatchView.as_view(), name="paper-match"),
    path("paper-matches/<uuid:id>/rounds/", pads.PaperRoundsView.as_view(), name="paper-rounds"),
    path("paper-matches/<uuid:id>/restore/", pads.PaperRestoreView.as_view(), name="paper-restore"),
    path("paper-matches/<uuid:id>/join/", pads.PaperJoinView.as_view(), name="paper-join"),
    path("paper-matches/<uuid:id>/link/", pads.PaperLinkView.as_view(), name="paper-link"),
    path(
        "paper-matches/<uuid:id>/shared-with/<int:player_id>/",
        pads.PaperKeeperView.as_view(),
        name="paper-keeper",
    ),
    path("scorecards/", pads.ScorecardView.as_view(), name="scorecards"),
    path("notifications/", include("games.notifications.api.urls")),
    path("rules/", learning.RulesView.as_view(), name="rules"),
    path("rules/resolve/", learning.ResolveRulesView.as_view(), name="resolve-rules"),
]
