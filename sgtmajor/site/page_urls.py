from django.urls import include, path

from sgtmajor.site.pages import accounts, home, joining, local_records, matches, passwords, profiles, replay

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", home.play, name="play"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("password/", passwords.forgotten, name="forgotten-password"),
    path("password/<int:id>/<str:secret>/", passwords.reset, name="reset-password"),
    path("guest/", accounts.become_guest, name="guest"),
    path("link/<str:secret>/", accounts.private_link, name="private-link"),
    path("join/<str:secret>/", joining.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/deleted/", accounts.account_deleted, name="account-deleted"),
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
