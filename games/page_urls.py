from django.urls import path

from games.accounts.pages import passwords, sessions
from games.learning.pages import lesson, rules
from games.paper.pages import sharing
from games.paper.pages.matches import new_paper_match
from games.play.pages import matches

urlpatterns = [
    path("sign-in/", sessions.sign_in, name="sign-in"),
    path("sign-up/", sessions.sign_up, name="sign-up"),
    path("sign-out/", sessions.sign_out, name="sign-out"),
    path("password/", passwords.forgotten, name="forgotten-password"),
    path("password/<int:id>/<str:secret>/", passwords.reset, name="reset-password"),
    path("guest/", sessions.become_guest, name="guest"),
    path("link/<str:secret>/", sessions.private_link, name="private-link"),
    path("account/", sessions.account, name="account"),
    path("account/deleted/", sessions.account_deleted, name="account-deleted"),
    path("matches/", matches.matches, name="matches"),
    path("matches/new/paper/", new_paper_match, name="new-paper-match"),
    path("matches/<uuid:id>/", matches.match, name="match"),
    path("rules/", rules.rules, name="rules"),
    path("lesson/", lesson.lesson, name="lesson"),
    path("matches/<uuid:id>/shared/", sharing.shared_pad, name="shared-pad"),
]
