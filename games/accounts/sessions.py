"""Middleware that keeps a browser signed in for as long as it keeps visiting."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

_Handler = Callable[[HttpRequest], HttpResponseBase]


def renew_session(get_response: _Handler) -> _Handler:
    """Extend the session's expiry once a day. Doing so on each request would add a write to every move."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        session, today = request.session, timezone.now().date().isoformat()
        if session.accessed and not session.is_empty() and session.get("used_on") != today:
            session["used_on"] = today
        return response

    return middleware
