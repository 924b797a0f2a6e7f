"""Serving a page again without rendering it, for as long as nothing has changed.

A copy is kept for each set of cookies, so visitors with no session share one and nobody else's is ever seen.
"""

import asyncio
import gzip
import hashlib
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from django.conf import settings
from django.core.cache import caches
from django.http import HttpResponse, parse_cookie
from django.utils.crypto import get_random_string

from games.web import changes
from sgtmajor.server.gateway.exchange import Environ, Reply
from sgtmajor.server.middleware import REUSABLE

MOST_SECONDS = 30
"""Some pages tell of the time, and commands can change the database unseen."""
LEAST_SECONDS = 1
RENDERING_SHARE = 0.05
"""While workers keep changing things, a page may take this share of the time. People's edits never wait."""
_TAKE_OVER_SECONDS = 3
_BETWEEN_STAMP_READS = 0.015
_MOST_BYTES = 256 * 1024
_IN_KEY = ("HTTP_HOST", "HTTP_X_FORWARDED_PROTO", "HTTP_AUTHORIZATION", "PATH_INFO", "QUERY_STRING")
_OF_ONE_REPLY = ("set-cookie", "x-request-id")
_OF_THE_BODY = ("content-encoding", "content-length", "content-type")

Render = Callable[[Environ], Awaitable[Reply]]


@dataclass(frozen=True)
class _Copy:
    reply: Reply
    stamps: changes.Stamps
    began: float
    good_until: float
    """Whatever the workers do."""


class _StampReader:
    """Visitors who come together share one trip to Redis, which begins after the last of them came."""

    def __init__(self) -> None:
        self._next: asyncio.Task[changes.Stamps | None] | None = None
        self._not_before = 0.0

    async def read(self) -> changes.Stamps | None:
        if not settings.REDIS_URL:
            return changes.stamps()
        self._next = self._next or asyncio.create_task(self._read_soon())
        return await asyncio.shield(self._next)

    async def _read_soon(self) -> changes.Stamps | None:
        await asyncio.sleep(self._not_before - time.monotonic())
        self._next, self._not_before = None, time.monotonic() + _BETWEEN_STAMP_READS
        return await asyncio.to_thread(changes.stamps)


class PageCache:
    def __init__(self) -> None:
        self._stamps = _StampReader()
        self._copies = caches.create_connection("pages")
        self._rendering: dict[str, tuple[asyncio.Event, float]] = {}

    async def serve(self, environ: Environ, render: Render) -> Reply:
        arrived, stamps = time.monotonic(), await self._stamps.read()
        if stamps is None:
            return await render(environ)
        cookies = parse_cookie(environ.get("HTTP_COOKIE", ""))
        has_csrf_cookie = cookies.pop(settings.CSRF_COOKIE_NAME, None) is not None
        parts = [environ.get(name) for name in _IN_KEY], sorted(cookies.items())
        key = hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()
        await self._await_rendering(key, lambda: bool(self._good_copy(key, stamps, arrived)))
        if copy := self._good_copy(key, stamps, arrived):
            reply = copy.reply
            if not has_csrf_cookie:
                reply = replace(reply, headers=[*reply.headers, ("set-cookie", _new_csrf_cookie())])
        else:
            reply = await self._render(key, stamps, environ, render)
        return _as_asked(reply, environ)

    async def _await_rendering(self, key: str, is_served: Callable[[], bool]) -> None:
        """The rendering under way may predate a change, but the one after it cannot."""
        ended = 0
        while ended < 2 and not is_served() and key in self._rendering:
            done, began = self._rendering[key]
            # It may be stuck behind its own sender's flood of requests. Then one of us takes over.
            patience = began + _TAKE_OVER_SECONDS - time.monotonic()
            if patience <= 0:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), patience)
                ended += 1

    def _good_copy(self, key: str, stamps: changes.Stamps, arrived: float) -> _Copy | None:
        copy: _Copy | None = self._copies.get(key)
        if copy is None or arrived - copy.began > MOST_SECONDS:
            return None
        unedited = copy.stamps.edits == stamps.edits
        good = copy.stamps == stamps or copy.began >= arrived or (unedited and arrived < copy.good_until)
        return copy if good else None

    async def _render(self, key: str, stamps: changes.Stamps, environ: Environ, render: Render) -> Reply:
        whole = environ | {"HTTP_ACCEPT_ENCODING": "gzip"}
        whole.pop("HTTP_IF_NONE_MATCH", None)
        done, began = mine = self._rendering[key] = asyncio.Event(), time.monotonic()
        try:
            reply = await render(whole)
            if whole.get(REUSABLE) and _can_keep(reply):
                now = time.monotonic()
                kept = replace(
                    reply, headers=[each for each in reply.headers if each[0] not in _OF_ONE_REPLY]
                )
                patience = min(max(LEAST_SECONDS, (now - began) / RENDERING_SHARE), MOST_SECONDS / 5)
                self._copies.set(key, _Copy(kept, stamps, began, now + patience), MOST_SECONDS)
            return reply
        finally:
            done.set()
            if self._rendering.get(key) is mine:
                del self._rendering[key]


def may_be_page(environ: Environ) -> bool:
    return environ["REQUEST_METHOD"] == "GET" and not environ["PATH_INFO"].startswith(
        ("/api/", "/admin/", "/healthz", str(settings.STATIC_URL))
    )


def _can_keep(reply: Reply) -> bool:
    cookies = {value.partition("=")[0] for name, value in reply.headers if name == "set-cookie"}
    varies = {name.strip().lower() for name in reply.header("vary").split(",")}
    alike_for_all = cookies <= {settings.CSRF_COOKIE_NAME} and varies <= {"", "cookie", "accept-encoding"}
    return reply.status == 200 and not reply.rest and len(reply.body) <= _MOST_BYTES and alike_for_all


def _as_asked(reply: Reply, environ: Environ) -> Reply:
    """Django was asked for the whole page, compressed. The visitor may have it already, or want it plain."""
    tag = reply.header("etag").removeprefix("W/")
    if reply.status == 200 and tag and tag in environ.get("HTTP_IF_NONE_MATCH", "") and not reply.rest:
        return Reply(304, [each for each in reply.headers if each[0] not in _OF_THE_BODY])
    if reply.header("content-encoding") == "gzip" and "gzip" not in environ.get("HTTP_ACCEPT_ENCODING", ""):
        body = gzip.decompress(reply.body)
        headers = [each for each in reply.headers if each[0] not in ("content-encoding", "content-length")]
        return Reply(reply.status, [*headers, ("content-length", str(len(body)))], body)
    return reply


def _new_csrf_cookie() -> str:
    """The scripts send it back to the API. Each visitor needs one of their own."""
    response, name = HttpResponse(), settings.CSRF_COOKIE_NAME
    response.set_cookie(
        name,
        get_random_string(32),
        settings.CSRF_COOKIE_AGE,
        secure=settings.CSRF_COOKIE_SECURE,
        samesite="Lax",
    )
    return response.cookies[name].OutputString()
