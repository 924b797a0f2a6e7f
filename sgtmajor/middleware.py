"""What every request passes through."""

import logging
import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from games.logs import tagged
from sgtmajor.site.errors import error_response

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
MOST_BODY_BYTES = 16 * 1024 * 1024


def tag_request(get_response: Handler) -> Handler:
    """Give the request an id, which its log lines and its reply both carry."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request_id = secrets.token_hex(6)
        with tagged(request=request_id):
            response = get_response(request)
            if logger.isEnabledFor(logging.DEBUG):
                # The view's name, since a path may hold an invitation or a private link.
                view = request.resolver_match.view_name if request.resolver_match else "-"
                logger.debug("%s %s %s", request.method, view, response.status_code)
        response["X-Request-ID"] = request_id
        return response

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def refuse_unreadable_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # SQLite would store a NUL and PostgreSQL would fail on it.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return error_response(request, 400, "nul_character", "The address holds a NUL character.")
        # Django would read a chunked body as an empty one.
        if "chunked" in request.headers.get("Transfer-Encoding", ""):
            return error_response(request, 411, "length_required", "Send the body with a Content-Length.")
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > MOST_BODY_BYTES:
            return error_response(request, 413, "too_large", "No request may be larger than 16 MB.")
        # A redirect to the address with its slash would turn the request into a GET, and lose the body.
        if request.path.startswith("/api/") and not request.path.endswith("/") and request.method != "GET":
            return error_response(request, 404, "not_found", "Every API address ends with a slash. Add one.")
        return get_response(request)

    return middleware
