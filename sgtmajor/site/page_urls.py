from django.urls import include, path

from sgtmajor.site.pages import home, local_records, profiles, workshop

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", home.play, name="play"),
    path("replay/", local_records.open_record, name="open-record"),
    path("replay/<slug:key>/", local_records.local_replay, name="local-replay"),
    path("players/<int:id>/", profiles.player, name="player"),
    path("bots/<slug:handle>/", profiles.bot, name="bot"),
    path("bots/<slug:handle>/workshop/", workshop.workshop, name="bot-workshop"),
    path("", include("games.page_urls")),
    path("", include("bots.page_urls")),
    path("", include("tournaments.page_urls")),
]
