from django.urls import path

from games.pages import accounts, matches, replay, rules

urlpatterns = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("guest/", accounts.become_guest, name="guest"),
    path("link/<str:secret>/", accounts.private_link, name="private-link"),
    path("account/", accounts.account, name="account"),
    path("rules/", rules.rules, name="rules"),
    path("matches/", matches.matches, name="matches"),
    path("matches/new/paper/", matches.new_paper_match, name="new-paper-match"),
    path("matches/<uuid:id>/", matches.match, name="match"),
    path("matches/<uuid:id>/replay/", replay.replay, name="replay"),
]
