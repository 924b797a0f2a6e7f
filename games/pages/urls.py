from django.urls import path

from games.pages import replay, rules

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("matches/<uuid:id>/replay/", replay.replay, name="replay"),
]
