from django.urls import include, path

from bots.driving.pages import new_match
from bots.review.pages.replay import replay

urlpatterns = [
    path("matches/new/", new_match, name="new-match"),
    path("matches/<uuid:id>/replay/", replay, name="replay"),
    path("", include("bots.workshop.pages")),
]
