from django.urls import include, path

from bots.review.pages import replay
from games.accounts.pages import passwords, sessions
from sgtmajor.site.pages import home, local_records, matches, profiles
from tournaments.clubs.pages import join

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", home.play, name="play"),
    path("sign-in/", sessions.sign_in, name="sign-in"),
    path("sign-up/", sessions.sign_up, name="sign-up"),
    path("sign-out/", sessions.sign_out, name="sign-out"),
    path("password/", passwords.forgotten, name="forgotten-password"),
    path("password/<int:id>/<str:secret>/", passwords.reset, name="reset-password"),
    path("guest/", sessions.become_guest, name="guest"),
    path("link/<str:secret>/", sessions.private_link, name="private-link"),
    path("join/<str:secret>/", join.join, name="join"),
    path("account/", sessions.account, name="account"),
    path("account/deleted/", sessions.account_deleted, name="account-deleted"),
    path("matches/", matches.matches, name="matches"),
    path("matches/new/", matches.new_match, name="new-match"),
    path("matches/new/paper/", matches.new_paper_match, name="new-paper-match"),
    path("matches/<uuid:id>/", matches.match, name="match"),
    path("matches/<uuid:id>/replay/", replay.replay, name="replay"),
    path("replay/", local_records.open_record, name="open-record"),
    path("replay/<slug:key>/", local_records.local_replay, name="local-replay"),
    path("players/<int:id>/", profiles.player, name="player"),
    path("bots/<slug:handle>/", profiles.bot, name="bot"),
    path("bots/<slug:handle>/workshop/", profiles.workshop, name="bot-workshop"),
    path("", include("games.page_urls")),
    path("", include("bots.workshop.pages")),
    path("", include("tournaments.page_urls")),
]
