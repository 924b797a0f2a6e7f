"""The context that every template gets."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from games.accounts.authentication import viewer
from games.notifications.queries import notifications_of
from games.play.queries.matches import awaiting


def visitor(request: HttpRequest) -> dict[str, Any]:
    return {
        "me": SimpleLazyObject(lambda: viewer(request)),
        "unread_count": lambda: notifications_of(me, unread=True).count() if (me := viewer(request)) else 0,
        "turns_waiting": SimpleLazyObject(lambda: awaiting(me).count() if (me := viewer(request)) else 0),
        "sign_up_open": settings.SIGN_UP_OPEN,
        "sends_email": settings.SENDS_EMAIL,
        "footer": settings.FOOTER,
        "guests_allowed": settings.GUESTS_ALLOWED,
    }
