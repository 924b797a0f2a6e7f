"""Posting JSON to addresses that users chose. Calls share an event loop, which never uses the database."""

import asyncio
import atexit
import itertools
import socket
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from typing import Any, TypeVar, cast

import aiohttp
import uvloop
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError
from yarl import URL

from games.web.outbound.addresses import Network, is_allowed
from games.web.outbound.signing import signed_headers

T = TypeVar("T")

MOST_REPLY_BYTES = 16 * 1024
MOST_INTERIM_REPLIES = 4
RETRY_PAUSES = (0, 0.1, 0.4)
_STILL_STARTING = (502, 503, 504)
"""A hosting platform's proxy answers with these for a program that is not up yet."""
_STARTING_PAUSE = 1
_DROPPED = "The connection dropped before the reply was complete."
_BLOCKED = "not a public address"
_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "sgtmajor"}


@dataclass(frozen=True)
class Endpoint:
    url: str
    secret: str | None = None
    """If a secret is given, each request is signed with it."""
    noun: str = "server"
    """A failure's detail uses this word for the other end of the call."""


@dataclass
class Reply:
    """A reply is the outcome of a call. If no complete response arrived, `cause` and `detail` say why."""

    status: int | None = None
    body: bytes = b""
    elapsed_ms: int = 0
    cause: str | None = None
    detail: str = ""

    def fail(self, cause: str, detail: str) -> None:
        self.cause, self.detail = cause, detail


class _RunningClock:
    """This clock leaves out the time for which our process stalled, so that no callee is blamed for it."""

    TICK = 0.05
    STALL = 0.15

    def __init__(self) -> None:
        self._last_read = time.monotonic()
        self._lost = 0.0

    def now(self) -> float:
        now = time.monotonic()
        if now - self._last_read > self.STALL:
            self._lost += now - self._last_read - self.TICK
        self._last_read = now
        return now - self._lost

    async def keep_ticking(self) -> None:
        while True:
            self.now()
            await asyncio.sleep(self.TICK)


class _Loop(uvloop.Loop):
    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        """Look a host name up on the loop's executor.

        libuv's own pool has only four threads, which one slow name could fill.
        """
        with suppress(ValueError):
            ip_address(host)
            return await super().getaddrinfo(host, port, **options)  # The host is already an IP address.
        return await asyncio.to_thread(socket.getaddrinfo, host, port, **options)


class _Response(aiohttp.ClientResponse):
    """This response limits interim replies such as `100 Continue`, which aiohttp would skip for ever."""

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        protocol: Any = connection.protocol
        read, replies = protocol.read, itertools.count()

        async def read_a_few() -> Any:
            if next(replies) > MOST_INTERIM_REPLIES:
                raise HttpProcessingError(message="Too many interim replies.")
            return await read()

        protocol.read = read_a_few
        try:
            return await super().start(connection)
        finally:
            del protocol.read


class Caller:
    def __init__(self, networks: tuple[Network, ...]) -> None:
        self._networks = networks
        self._clock = _RunningClock()
        self._loop = _Loop()
        # These threads look up names. There are many, so that a slow look-up does not hold up the rest.
        self._loop.set_default_executor(ThreadPoolExecutor(64))
        self._thread = threading.Thread(target=self._loop.run_forever, name="caller", daemon=True)
        self._thread.start()
        self._session = self.run(self._open()).result()
        atexit.register(self._close)

    def post(self, endpoint: Endpoint, body: str, seconds: float) -> Future[Reply]:
        """Send JSON. The future holds a Reply within `seconds`, whatever the other end does."""
        call = self._timed(endpoint, body.encode(), _headers(endpoint, body), seconds)
        # On the loop's own thread, use a task. It is cheaper, and `wrap_future` accepts it.
        if threading.current_thread() is self._thread:
            return cast("Future[Reply]", self._loop.create_task(call))
        return self.run(call)

    def post_bytes(
        self, endpoint: Endpoint, body: bytes, headers: dict[str, str], seconds: float
    ) -> Future[Reply]:
        """Send a body that the caller has encoded and signed. The result is the same as that of `post`."""
        return self.run(self._timed(endpoint, body, _HEADERS | headers, seconds))

    def run(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Run a coroutine on the loop. It must not block or compute for long, as all calls would stall."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def post_until_up(self, endpoint: Endpoint, body: str, seconds: float) -> Future[Reply]:
        """Send JSON as `post` does, and call again for as long as the host seems to be starting."""
        return self.run(self._until_up(endpoint, body, seconds))

    async def _until_up(self, endpoint: Endpoint, body: str, seconds: float) -> Reply:
        started = self._clock.now()
        while True:
            left = started + seconds - self._clock.now()
            reply = await self._timed(endpoint, body.encode(), _headers(endpoint, body), max(left, 0))
            elapsed = self._clock.now() - started
            starting = reply.status in _STILL_STARTING or (not reply.status and reply.detail == _DROPPED)
            if not starting or elapsed + 2 * _STARTING_PAUSE > seconds:
                reply.elapsed_ms = round(min(seconds, elapsed) * 1000)
                return reply
            await asyncio.sleep(_STARTING_PAUSE)

    async def _open(self) -> aiohttp.ClientSession:
        self._ticker = asyncio.create_task(self._clock.keep_ticking())
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, socket_factory=self._checked_socket),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            response_class=_Response,
            timeout=aiohttp.ClientTimeout(total=None),
        )

    def _close(self) -> None:
        self._loop.call_soon_threadsafe(self._ticker.cancel)
        self.run(self._session.close()).result(timeout=5)

    def _checked_socket(self, address_info: tuple[Any, ...]) -> socket.socket:
        # Check the address that is about to be used, so that a host name cannot pass the check and then
        # resolve to another address.
        family, kind, protocol, _, address = address_info
        if not is_allowed(address[0], self._networks):
            raise OSError(_BLOCKED)
        made = socket.socket(family, kind, protocol)
        # Keep the buffer small, since all that has arrived is parsed at once while other calls' clocks run.
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, MOST_REPLY_BYTES)
        return made

    async def _timed(self, endpoint: Endpoint, body: bytes, headers: dict[str, str], seconds: float) -> Reply:
        reply, started = Reply(), self._clock.now()
        attempts = asyncio.create_task(self._with_retries(endpoint, body, headers, reply))
        try:
            while not attempts.done() and (left := started + seconds - self._clock.now()) > 0:
                await asyncio.wait([attempts], timeout=left)
            if attempts.done():
                attempts.result()
            elif reply.cause is None:
                progress = "had begun its reply but not finished" if reply.status else "had not replied"
                reply.fail("timeout", f"The {endpoint.noun} {progress} after {seconds:.2f} seconds.")
        finally:
            attempts.cancel()
        reply.elapsed_ms = round(min(seconds, self._clock.now() - started) * 1000)
        return reply

    async def _with_retries(
        self, endpoint: Endpoint, body: bytes, headers: dict[str, str], reply: Reply
    ) -> None:
        for pause in (*RETRY_PAUSES, None):
            reply.status, reply.body, reply.cause = None, b"", None
            try:
                await self._once(endpoint, body, headers, reply)
                return
            except (aiohttp.ClientError, OSError, ValueError) as error:
                cause, detail, may_pass = _diagnose(error, endpoint.noun)
                reply.fail(cause, detail)
                if not may_pass or pause is None:
                    return
                await asyncio.sleep(pause)

    async def _once(self, endpoint: Endpoint, body: bytes, headers: dict[str, str], reply: Reply) -> None:
        request = self._session.post(
            URL(endpoint.url, encoded=True), data=body, headers=headers, allow_redirects=False
        )
        async with request as response:
            reply.status = response.status
            while chunk := await response.content.read(MOST_REPLY_BYTES + 1 - len(reply.body)):
                reply.body += chunk
                if len(reply.body) > MOST_REPLY_BYTES:
                    reply.fail("too_large", f"The reply is longer than {MOST_REPLY_BYTES // 1024} KB.")
                    response.close()
                    return


def _headers(endpoint: Endpoint, body: str) -> dict[str, str]:
    return _HEADERS | (signed_headers(endpoint.secret, body) if endpoint.secret else {})


def _diagnose(error: Exception, noun: str) -> tuple[str, str, bool]:
    """Return the cause's code, a sentence that never quotes the URL, and whether trying again may help."""
    if _BLOCKED in str(getattr(error, "os_error", "")):
        return (
            "blocked",
            f"The {noun}'s host is {_BLOCKED}. The operator can allow it in SGTMAJOR_BOT_NETWORKS.",
            False,
        )
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "unreachable", f"The {noun}'s host name was not found.", True
    if isinstance(error, aiohttp.ClientSSLError):
        return (
            "unreachable",
            "The TLS handshake failed. Check the certificate, and http against https.",
            False,
        )
    if isinstance(error, aiohttp.ClientConnectorError):
        return (
            "unreachable",
            f"The connection was refused. Check that the {noun} is running on that port.",
            True,
        )
    if isinstance(error, aiohttp.ClientResponseError):
        return "garbled", "The reply is not valid HTTP.", False
    if isinstance(error, ValueError):
        return "unreachable", f"The {noun}'s URL cannot be called.", False
    return "unreachable", _DROPPED, True


_one_at_a_time = threading.Lock()
_callers = cache(Caller)


def caller_for(networks: tuple[Network, ...]) -> Caller:
    """Return this process's caller, which may connect to public addresses and to `networks`."""
    with _one_at_a_time:
        return _callers(networks)
