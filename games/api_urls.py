from django.urls import path

from games.learning import api as rules
from games.paper.api import pads as paper
from games.play.api import friendly
from games.play.api import table as play

urlpatterns = [
    path("matches/<uuid:id>/observation/", play.ObservationView.as_view(), name="observation"),
    path("matches/<uuid:id>/spectate/", play.SpectateView.as_view(), name="spectate"),
    path("players/<int:id>/friendly-matches/", friendly.FriendlyView.as_view(), name="friendly-matches"),
    path("turns/", play.TurnsView.as_view(), name="turns"),
    path("paper-matches/", paper.PaperMatchesView.as_view(), name="paper-matches"),
    path("paper-matches/<uuid:id>/", paper.PaperMatchView.as_view(), name="paper-match"),
    path("paper-matches/<uuid:id>/rounds/", paper.PaperRoundsView.as_view(), name="paper-rounds"),
    path("paper-matches/<uuid:id>/restore/", paper.PaperRestoreView.as_view(), name="paper-restore"),
    path("paper-matches/<uuid:id>/join/", paper.PaperJoinView.as_view(), name="paper-join"),
    path("paper-matches/<uuid:id>/link/", paper.PaperLinkView.as_view(), name="paper-link"),
    path(
        "paper-matches/<uuid:id>/shared-with/<int:player_id>/",
        paper.PaperKeeperView.as_view(),
        name="paper-keeper",
    ),
    path("scorecards/", paper.ScorecardView.as_view(), name="scorecards"),
    path("rules/", rules.RulesView.as_view(), name="rules"),
    path("rules/resolve/", rules.ResolveRulesView.as_view(), name="resolve-rules"),
]
