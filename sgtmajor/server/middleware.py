"""What every request passes through."""

import logging
import re
import secrets
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import get_token
from django.middleware.gzip import GZipMiddleware

from games.web import changes
from games.web.logs import tagged
from sgtmajor.site.errors import error_response

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
MOST_BODY_BYTES = 16 * 1024 * 1024
_PAGES_WITHOUT_NAMES = ("/rules/", "/lesson/")
PLAY_PATHS = re.compile(r"/api/v1/(turns/|matches/[^/]+/(moves|observation)/)")
REUSABLE = "sgtmajor.reusable"
"""Set in a request's environment when its page may be served again to the same cookies."""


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


def keep_search_engines_off(get_response: Handler) -> Handler:
    """A header, since a crawler that robots.txt turns away may still list the address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not settings.SEARCH_ENGINES and request.path not in _PAGES_WITHOUT_NAMES:
            response["X-Robots-Tag"] = "noindex"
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


class CompressPages(GZipMiddleware):
    """The API's replies are mostly small, and compressing one would cost more time than it saved."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith("text/")
        if request.method != "GET" or response.streaming or not is_text or request.path.startswith("/api/"):
            return response
        return super().process_response(request, response)


def note_edits(get_response: Handler) -> Handler:
    """Put every kept page out of date once someone has changed something."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD", "OPTIONS") or PLAY_PATHS.match(request.path):
            return get_response(request)
        with changes.noting_edits():
            return get_response(request)

    return middleware


def prepare_pages(get_response: Handler) -> Handler:
    """Set the cookie that scripts send back to the API. A token in the page would make each copy differ."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            holds_a_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
            request.META[REUSABLE] = not holds_a_token and "no-store" not in response.get("Cache-Control", "")
            if settings.CSRF_COOKIE_NAME not in request.COOKIES:
                get_token(request)
        return response

    return middleware
