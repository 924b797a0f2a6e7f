"""Answers a page from Django's cache for as long as its revisions stand, without taking a thread.

A copy is kept for each set of cookies. Visitors with no session share one, and nobody gets another's.
If a view names an audience, one copy serves all whom it has put in that audience since RIGHTS was raised.
Django's own cache middleware would need a thread and a trip to Redis for each of a crowd's requests.
"""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from django.conf import settings
from django.core.cache import caches
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, parse_cookie
from django.middleware.csrf import CsrfViewMiddleware, rotate_token
from django.utils.cache import get_conditional_response

from games.web import revisions
from games.web.revisions import Revisions
from sgtmajor.server.gateway.exchange import Environ, Reply

_REST_PER_RENDER = 9
"""After a render, the strangers' copy of a page rests for this many times as long as the render took."""
_MOST_REST_SECONDS = 1
_TAKE_OVER_SECONDS = 3
_BETWEEN_READS_SECONDS = 0.025
_AUDIENCE_SECONDS = 120
"""A visitor's audience is checked again after this long, since a session can expire with no write."""
_MOST_BYTES = 256 * 1024
_IN_KEY = (
    "HTTP_HOST",
    "HTTP_X_FORWARDED_PROTO",
    "HTTP_AUTHORIZATION",
    "HTTP_ACCEPT_ENCODING",
    "PATH_INFO",
    "QUERY_STRING",
)
_HEADERS_OF_ONE_REPLY = ("set-cookie", "x-request-id")
_HEADERS_OF_THE_BODY = ("content-encoding", "content-length", "content-type")

Render = Callable[[Environ], Awaitable[Reply]]


@dataclass(frozen=True)
class _Copy:
    reply: Reply
    revisions: Revisions
    began: float
    rests_until: float


class _RevisionReader:
    """This class reads revisions for all the waiting requests in one trip.

    The trip begins after the last of those requests arrived.
    """

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._next: asyncio.Task[Revisions] | None = None
        self._not_before = 0.0

    async def read(self, names: Iterable[str]) -> Revisions:
        self._names.update(names)
        self._next = self._next or asyncio.create_task(self._read_soon())
        return await asyncio.shield(self._next)

    async def _read_soon(self) -> Revisions:
        await asyncio.sleep(self._not_before - time.monotonic())
        names, self._names = self._names, set()
        self._next, self._not_before = None, time.monotonic() + _BETWEEN_READS_SECONDS
        return await asyncio.to_thread(revisions.read, names)


class PageCache:
    def __init__(self) -> None:
        self._revisions = _RevisionReader()
        self._copies = caches.create_connection("pages")
        self._renders: dict[str, tuple[asyncio.Event, float]] = {}

    async def serve(self, environ: Environ, render: Render) -> Reply:
        cookies = parse_cookie(environ.get("HTTP_COOKIE", ""))
        has_csrf_cookie = cookies.pop(settings.CSRF_COOKIE_NAME, None) is not None
        own_key = _key(environ, sorted(cookies.items()))
        key = self._copies.get(f"audience-{own_key}", own_key)
        if copy := await self._current_copy(key):
            reply = copy.reply
            if not has_csrf_cookie:
                reply = replace(reply, headers=[*reply.headers, ("set-cookie", _new_csrf_cookie(environ))])
        else:
            reply = await self._render(key, own_key, environ, render, shared=key != own_key or not cookies)
        return _unless_unchanged(reply, environ)

    async def _current_copy(self, key: str) -> _Copy | None:
        """Return a copy that shows every write made before now, waiting for a render if one is under way."""
        arrived = time.monotonic()
        # A render that is under way may have read old data, so be ready to wait for the next render too.
        for waits_left in (2, 1, 0):
            copy: _Copy | None = self._copies.get(key)
            if copy and (copy.began >= arrived or await self._is_current(copy)):
                return copy
            # Another request may have finished a render while we read the revisions.
            if waits_left and self._copies.get(key) == copy and not await self._wait_for_render(key):
                break
        return None

    async def _is_current(self, copy: _Copy) -> bool:
        return copy.revisions.items() <= (await self._revisions.read(copy.revisions)).items()

    async def _wait_for_render(self, key: str) -> bool:
        """Wait for a render that is under way, and return whether there was one and it has ended.

        A render may be stuck in its sender's own queue.
        """
        if key not in self._renders:
            return False
        done, began = self._renders[key]
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), began + _TAKE_OVER_SECONDS - time.monotonic())
        # Of the requests that give up on a render, the first takes over, and the others then wait for its
        # render.
        return done.is_set() or self._renders.get(key) != (done, began)

    async def _render(
        self, key: str, own_key: str, environ: Environ, render: Render, *, shared: bool
    ) -> Reply:
        # Django gives an ETag only to a GET. The server leaves out the body if the request was a HEAD.
        whole: Environ = {**environ, "REQUEST_METHOD": "GET"}
        whole.pop("HTTP_IF_NONE_MATCH", None)
        done, _ = mine = self._renders[key] = asyncio.Event(), time.monotonic()
        try:
            if shared and (old := self._copies.get(key)):
                await asyncio.sleep(old.rests_until - time.monotonic())
            began = time.monotonic()
            reply = await render(whole)
            if revisions.IN_REQUEST in whole and _can_keep(reply):
                now = time.monotonic()
                rest = min((now - began) * _REST_PER_RENDER, _MOST_REST_SECONDS)
                headers = [each for each in reply.headers if each[0] not in _HEADERS_OF_ONE_REPLY]
                copy = _Copy(replace(reply, headers=headers), whole[revisions.IN_REQUEST], began, now + rest)
                self._keep(copy, own_key, whole)
            return reply
        finally:
            done.set()
            if self._renders.get(key) is mine:
                del self._renders[key]

    def _keep(self, copy: _Copy, own_key: str, environ: Environ) -> None:
        key = own_key
        if audience := environ.get(revisions.AUDIENCE):
            # After a change of rights, copies have another key, which only the view gives out.
            key = _key(environ, (audience, copy.revisions[revisions.RIGHTS]))
            self._copies.set(f"audience-{own_key}", key, _AUDIENCE_SECONDS)
        self._copies.set(key, copy, revisions.LIFE_SECONDS)


def _key(environ: Environ, for_whom: object) -> str:
    parts = [environ.get(name) for name in _IN_KEY], for_whom
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()


def may_be_page(environ: Environ) -> bool:
    return environ["REQUEST_METHOD"] in ("GET", "HEAD") and not environ["PATH_INFO"].startswith(
        ("/api/", "/admin/", "/healthz", str(settings.STATIC_URL))
    )


def _can_keep(reply: Reply) -> bool:
    cookies = {value.partition("=")[0] for name, value in reply.headers if name == "set-cookie"}
    varies = {name.strip().lower() for name in reply.header("vary").split(",")}
    alike_for_all = cookies <= {settings.CSRF_COOKIE_NAME} and varies <= {"", "cookie", "accept-encoding"}
    return reply.status == 200 and not reply.rest and len(reply.body) <= _MOST_BYTES and alike_for_all


def _unless_unchanged(reply: Reply, environ: Environ) -> Reply:
    """Return the reply, or a 304 if the visitor has this page already."""
    if reply.status != 200 or reply.rest:
        return reply
    answer = get_conditional_response(WSGIRequest(dict(environ)), etag=reply.header("etag") or None)
    if answer is None or answer.status_code != 304:
        return reply
    return Reply(304, [each for each in reply.headers if each[0] not in _HEADERS_OF_THE_BODY])


def _new_csrf_cookie(environ: Environ) -> str:
    """Return a CSRF cookie for one visitor, whose scripts send it back to the API."""
    request, response = WSGIRequest(dict(environ)), HttpResponse()
    rotate_token(request)
    CsrfViewMiddleware(lambda _: response).process_response(request, response)
    return response.cookies[settings.CSRF_COOKIE_NAME].OutputString()
