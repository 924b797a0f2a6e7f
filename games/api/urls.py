from django.urls import path

from games.api import play, rules

urlpatterns = [
    path("matches/<uuid:id>/observation/", play.ObservationView.as_view(), name="observation"),
    path("matches/<uuid:id>/spectate/", play.SpectateView.as_view(), name="spectate"),
    path("turns/", play.TurnsView.as_view(), name="turns"),
    path("rules/", rules.RulesView.as_view(), name="rules"),
    path("rules/resolve/", rules.ResolveRulesView.as_view(), name="resolve-rules"),
]
