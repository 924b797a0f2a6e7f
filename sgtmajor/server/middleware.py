"""What every request passes through."""

import logging
import re
import secrets
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import get_token
from django.middleware.gzip import GZipMiddleware

from games.web import revisions
from games.web.logs import tagged
from sgtmajor.server.errors import error_response

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
MOST_BODY_BYTES = 16 * 1024 * 1024
_PAGES_WITHOUT_NAMES = ("/rules/", "/lesson/")
PLAY_PATHS = re.compile(r"/api/v1/(turns/|matches/[^/]+/(moves|observation)/)")
_REFUSES_GZIP = re.compile(r"\bgzip\s*;\s*q=0(\.0*)?\s*(,|$)", re.IGNORECASE)


def tag_request(get_response: Handler) -> Handler:
    """Give the request an id, which its log lines and its reply both carry."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request_id = secrets.token_hex(6)
        with tagged(request=request_id):
            response = get_response(request)
            if logger.isEnabledFor(logging.DEBUG):
                # Log the view's name, since a path may hold an invitation or a private link.
                view = request.resolver_match.view_name if request.resolver_match else "-"
                logger.debug("%s %s %s", request.method, view, response.status_code)
        response["X-Request-ID"] = request_id
        return response

    return middleware


def require_forwarded_proto(get_response: Handler) -> Handler:
    """Refuse a request whose proxy did not say if it came by HTTPS. Redirecting it would never end."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_unknown = "HTTP_X_FORWARDED_PROTO" not in request.META and not request.is_secure()
        if settings.SECURE_SSL_REDIRECT and is_unknown and request.path != "/healthz":
            detail = f"This site is at {settings.PUBLIC_URL}, and its proxy must set X-Forwarded-Proto."
            logger.warning("A request had no X-Forwarded-Proto, which the proxy must set.")
            return error_response(request, 400, "bad_proxy", detail)
        return get_response(request)

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def keep_search_engines_off(get_response: Handler) -> Handler:
    """Ask search engines not to list a page. They may still list an address that only robots.txt forbids."""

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
        # Django would read a chunked body as empty. Our own server never passes such a body on, but another
        # may.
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


def honour_refusal_of_gzip(get_response: Handler) -> Handler:
    """Drop an Accept-Encoding that says `gzip;q=0`, which Django and WhiteNoise both take for a yes."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if _REFUSES_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
            del request.META["HTTP_ACCEPT_ENCODING"]
        return get_response(request)

    return middleware


class CompressPages(GZipMiddleware):
    """Compresses pages but not the API's replies, which are mostly too small to be worth the time."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith("text/")
        if request.method != "GET" or response.streaming or not is_text or request.path.startswith("/api/"):
            return response
        return super().process_response(request, response)


def set_csrf_cookie(get_response: Handler) -> Handler:
    """Give each page the cookie that scripts send back to the API, so that the page need hold no token."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.META.get("CSRF_COOKIE_NEEDS_UPDATE"):
            # The page holds this visitor's token, so it must not be cached.
            request.META.pop(revisions.IN_REQUEST, None)
        is_page = response.get("Content-Type", "").startswith("text/html")
        if is_page and settings.CSRF_COOKIE_NAME not in request.COOKIES:
            get_token(request)
        return response

    return middleware
