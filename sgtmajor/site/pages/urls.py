from django.urls import include, path

from sgtmajor.site.pages import home, profiles

urlpatterns = [
    path("", home.home, name="home"),
    path("players/<int:id>/", profiles.player, name="player"),
    path("bots/<slug:handle>/", profiles.bot, name="bot"),
    path("bots/<slug:handle>/workshop/", profiles.workshop, name="bot-workshop"),
    path("", include("games.pages.urls")),
    path("", include("bots.pages")),
    path("", include("tournaments.pages.urls")),
]
