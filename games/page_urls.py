from django.urls import path

from games.accounts.pages import passwords, sessions
from games.learning.pages import lesson, rules
from games.notifications import pages as notifications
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
    path("notifications/", notifications.notifications, name="notifications"),
    path("notifications/choices/", notifications.choices, name="notification-choices"),
    path("mail/<slug:secret>/confirm/", notifications.address_link, {"subscribed": True}, "confirm-address"),
    path("mail/<slug:secret>/unsubscribe/", notifications.address_link, {"subscribed": False}, "unsubscribe"),
    path("manifest.webmanifest", notifications.manifest, name="manifest"),
    path("service-worker.js", notifications.service_worker, name="service-worker"),
    path("matches/", matches.matches, name="matches"),
    path("matches/new/paper/", new_paper_match, name="new-paper-match"),
    path("matches/<uuid:id>/", matches.match, name="match"),
    path("rules/", rules.rules, name="rules"),
    path("lesson/", lesson.lesson, name="lesson"),
    path("matches/<uuid:id>/shared/", sharing.shared_pad, name="shared-pad"),
]
