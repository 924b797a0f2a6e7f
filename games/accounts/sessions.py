"""A browser stays signed in for as long as it keeps coming."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

_Handler = Callable[[HttpRequest], HttpResponseBase]


def renew_session(get_response: _Handler) -> _Handler:
    """Saving a session starts its life again. Once a day is enough, and spares every move a write."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        session, today = request.session, timezone.now().date().isoformat()
        if session.accessed and not session.is_empty() and session.get("used_on") != today:
            session["used_on"] = today
        return response

    return middleware
