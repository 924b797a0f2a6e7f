"""One request and its reply, carried between ASGI and WSGI.

The libraries that do this hold a thread while the body arrives, and take a hang-up for the body's end.
"""

import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.db import connections

from sgtmajor.server.middleware import MOST_BODY_BYTES

Environ = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Application = Callable[[Environ, Callable[..., Any]], Iterable[bytes]]

SILENCE_SECONDS = 30
"""How long a sender may pause in the middle of a body."""
MOST_BODY_SECONDS = 600
MOST_HELD_PER_ADDRESS = 8 * MOST_BODY_BYTES
_MOST_DISCARD_SECONDS, _DISCARD_SILENCE_SECONDS = 60, 5
_IN_MEMORY_BYTES = 128 * 1024
_PART_BYTES = 1024 * 1024


class HungUpError(Exception):
    """The caller left before their request was whole."""


class UnreadError(Exception):
    """The body was not read to its end, and this reply says why."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        body = json.dumps(
            {"type": "client_error", "errors": [{"code": code, "detail": detail, "attr": None}]}
        )
        self.reply = Reply(status, [("content-type", "application/json")], body.encode())


@dataclass
class Reply:
    status: int
    headers: list[tuple[str, str]]
    """The names are in lower case."""
    body: bytes = b""
    rest: "Stream | None" = None
    """The rest of a long download, of which `body` is the first part."""

    def header(self, name: str) -> str:
        return next((value for each, value in self.headers if each == name), "")


class Stream:
    """A WSGI response, read a part at a time, so that no thread waits for a slow reader."""

    def __init__(self, response: Iterable[bytes]) -> None:
        self._response, self._chunks = response, iter(response)
        self.ended = False

    def read(self) -> bytes:
        part = bytearray()
        try:
            for chunk in self._chunks:
                part += chunk
                if len(part) >= _PART_BYTES:
                    connections.close_all()  # The next part may be read in another thread.
                    return bytes(part)
        except BaseException:
            self.close()
            raise
        self.close()
        return bytes(part)

    def close(self) -> None:
        self.ended = True
        getattr(self._response, "close", lambda: None)()


def call(application: Application, environ: Environ) -> Reply:
    """Run the application in this thread. It may be run again with the same request."""
    reply = Reply(500, [])

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: object = None) -> None:
        reply.status = int(status[:3])
        reply.headers = [(name.lower(), value.strip()) for name, value in headers]

    environ["wsgi.input"].seek(0)
    stream = Stream(application(environ, start_response))
    reply.body = stream.read()
    reply.rest = None if stream.ended else stream
    return reply


def environ_of(scope: Message, body: IO[bytes]) -> Environ:
    host, port = scope.get("server") or ("localhost", 80)
    environ: Environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:
            continue  # WSGI would take X_Forwarded_For for the proxy's own X-Forwarded-For.
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
        separator = "; " if name == "COOKIE" else ","
        environ[key] = environ[key] + separator + value if key in environ else value
    return environ


def new_body() -> IO[bytes]:
    return SpooledTemporaryFile(_IN_MEMORY_BYTES)


class BodyReader:
    """Reads bodies whole, and keeps any one address from filling the disk with them."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()

    @asynccontextmanager
    async def hold(self, environ: Environ, address: str, receive: Receive) -> AsyncIterator[None]:
        """Read the body and set its length. A body that is too large is cut short, for Django to refuse."""
        held = 0

        def make_room(length: int) -> None:
            nonlocal held
            if length > _IN_MEMORY_BYTES and self._held[address] - held + length > MOST_HELD_PER_ADDRESS:
                raise UnreadError(
                    429, "throttled", "Too many large uploads are under way. Send this one again."
                )
            self._held[address] += length - held
            held = length

        try:
            if environ.pop(
                "HTTP_TRANSFER_ENCODING", None
            ):  # The server takes none but chunked, and decodes it.
                async for length in _read(environ, receive):
                    environ["CONTENT_LENGTH"] = str(length)
                    if is_too_large(environ):
                        break
                    make_room(length)
            elif _length(environ) and not is_too_large(environ):
                make_room(_length(environ))
                async for _ in _read(environ, receive):
                    pass
            yield
        finally:
            self._held[address] -= held
            if not self._held[address]:
                del self._held[address]


async def _read(environ: Environ, receive: Receive) -> AsyncIterator[int]:
    """Store the body, and yield its length so far after each part."""
    more, until = True, time.monotonic() + MOST_BODY_SECONDS
    while more:
        try:
            async with asyncio.timeout(min(SILENCE_SECONDS, until - time.monotonic())):
                message = await receive()
        except TimeoutError:
            detail = "The body stopped coming, or came too slowly. Nothing was changed."
            raise UnreadError(408, "body_timeout", detail) from None
        if message["type"] == "http.disconnect":
            raise HungUpError
        environ["wsgi.input"].write(message["body"])
        more = message["more_body"]
        yield environ["wsgi.input"].tell()


async def discard_body(receive: Receive) -> None:
    """Throw away what is still being sent, for a while."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_MOST_DISCARD_SECONDS):
            while (await asyncio.wait_for(receive(), _DISCARD_SILENCE_SECONDS)).get("more_body"):
                pass


def is_too_large(environ: Environ) -> bool:
    return _length(environ) > MOST_BODY_BYTES


def _length(environ: Environ) -> int:
    length = environ.get("CONTENT_LENGTH", "")
    return int(length) if length.isdecimal() else 0
