"""The ASGI application, which decides which threads a request gets and where it waits."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from contextvars import copy_context
from functools import partial

from django.conf import settings
from django.http import parse_cookie

from games.accounts.services.limits import address_of
from games.play import waiting
from games.play.services import delays
from sgtmajor.server.gateway import exchange
from sgtmajor.server.gateway.exchange import Application, Environ, Message, Receive, Reply
from sgtmajor.server.gateway.pages import PageCache, may_be_page
from sgtmajor.server.gateway.right_of_way import RightOfWay
from sgtmajor.server.gateway.threads import Sender, Threads
from sgtmajor.server.middleware import PLAY_PATHS

Send = Callable[[Message], Awaitable[None]]

_WAITS_FOR_A_BOT = re.compile(r"/api/v1/(bots/|matches/[^/]+/hint/)")
_IMPORTS = re.compile(r"/api/v1/(tournaments/[^/]+/(roster|results)|clubs/[^/]+/members/import)/")
_SPECTATING = re.compile(r"/api/v1/matches/[^/]+/spectate/")
_SAME_QUESTION = (
    "HTTP_HOST",
    "HTTP_ORIGIN",
    "HTTP_ACCEPT_ENCODING",
    "HTTP_IF_NONE_MATCH",
    "PATH_INFO",
    "QUERY_STRING",
)


class Gateway:
    def __init__(self, application: Application) -> None:
        self._application = application
        # Reads and writes together take half of the database's connections, which leaves the rest for
        # players.
        size = max(2, settings.DB_CONNECTIONS // 4)
        self._play = Threads("play", size + 1, per_sender=size + 1)
        self._reads = Threads("read", size, per_sender=size - 1)
        self._writes = Threads("write", size, per_sender=size - 1)
        # Calls to bots hold no database connection, so there can be many. They are slow, and one account can
        # have many tokens, so each address is limited too.
        self._bot_calls = Threads("bot-call", 64, per_sender=4, per_address=16)
        # A large import computes for seconds and slows every other thread, so one address gets a tenth of the
        # time at most.
        self._imports = Threads("import", 1, per_sender=1, rest=9)
        self._bodies = exchange.BodyReader()
        self._pages = PageCache()
        self._right_of_way = RightOfWay()
        self._spectating: dict[tuple[str, ...], asyncio.Task[Reply]] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with exchange.new_body() as body, suppress(exchange.HungUpError):
            environ = exchange.environ_of(scope, body)
            sender = _sender(environ)
            try:
                async with self._bodies.hold(environ, sender.address, receive):
                    reply = await self._answer(environ, sender, receive)
                is_unread = exchange.is_too_large(environ) and not reply.rest
            except exchange.UnreadError as error:
                reply, is_unread = error.reply, True
            if is_unread:
                body.close()
                await _send_early(reply, receive, send)
            else:
                await self._send(reply, sender, receive, send)

    async def _answer(self, environ: Environ, sender: Sender, receive: Receive) -> Reply:
        if may_be_page(environ):
            await self._right_of_way.wait()
            reply = await self._pages.serve(environ, lambda whole: self._run(whole, sender))
            await self._right_of_way.wait()
            return reply
        if _is_strangers_poll(environ):
            return await self._spectate(environ, sender)
        is_move = environ["REQUEST_METHOD"] == "POST" and self._threads_for(environ, sender) is self._play
        with self._right_of_way.taken() if is_move else nullcontext():
            return await self._run(environ, sender, receive)

    async def _run(self, environ: Environ, sender: Sender, receive: Receive | None = None) -> Reply:
        """Run the view in a thread. A long poll gives the thread up, and is run again when it is woken."""
        loop, woken, threads = asyncio.get_running_loop(), asyncio.Event(), self._threads_for(environ, sender)
        visit = waiting.Visit(wake=lambda: loop.call_soon_threadsafe(woken.set))
        run_view: Callable[[], Reply] = partial(visit.run, exchange.call, self._application, environ)
        if threads is self._reads:
            run_view = partial(self._right_of_way.run_giving_way, run_view)
        while True:
            try:
                with delays.queued() if threads is self._play else nullcontext():
                    reply = await threads.run(sender, partial(copy_context().run, run_view))
                if not visit.is_parked:
                    return reply
                await _sleep(woken, visit.seconds_left, receive)
            finally:
                visit.unpark()
            woken.clear()

    async def _spectate(self, environ: Environ, sender: Sender) -> Reply:
        """Run one long poll for all the strangers who ask the same thing, and give each the answer."""
        key = tuple(environ.get(name, "") for name in _SAME_QUESTION)
        if key not in self._spectating:
            with_own_body = environ | {"wsgi.input": io.BytesIO()}
            task = self._spectating[key] = asyncio.create_task(self._run(with_own_body, sender))
            task.add_done_callback(lambda _: self._spectating.pop(key))
        return await asyncio.shield(self._spectating[key])

    def _threads_for(self, environ: Environ, sender: Sender) -> Threads:
        path = environ["PATH_INFO"]
        if path == "/healthz" or (PLAY_PATHS.match(path) and sender.credentials != sender.address):
            return self._play
        if environ["REQUEST_METHOD"] in ("GET", "HEAD", "OPTIONS"):
            return self._reads
        if _IMPORTS.match(path):
            return self._imports
        return self._bot_calls if _WAITS_FOR_A_BOT.match(path) else self._writes

    async def _send(self, reply: Reply, sender: Sender, receive: Receive, send: Send) -> None:
        await send(_start(reply.status, reply.headers))
        await send({"type": "http.response.body", "body": reply.body, "more_body": reply.rest is not None})
        if stream := reply.rest:
            hung_up = asyncio.create_task(_hang_up(receive))
            while not stream.ended and not hung_up.done():
                part = await self._reads.run(sender, stream.read)
                await send({"type": "http.response.body", "body": part, "more_body": not stream.ended})
            hung_up.cancel()
            if not stream.ended:
                await self._reads.run(sender, stream.close)


async def _send_early(reply: Reply, receive: Receive, send: Send) -> None:
    """Reply to a request whose body is still coming, and close the connection once it has stopped.

    Most clients read nothing until they have sent everything, so closing sooner would lose them the reply.
    """
    headers = [each for each in reply.headers if each[0] != "content-length"]
    headers += [("content-length", str(len(reply.body))), ("connection", "close")]
    await send(_start(reply.status, headers))
    await send({"type": "http.response.body", "body": reply.body, "more_body": True})
    await exchange.discard_body(receive)
    await send({"type": "http.response.body"})


def _start(status: int, headers: list[tuple[str, str]]) -> Message:
    encoded = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}


def _sender(environ: Environ) -> Sender:
    address = address_of(environ)
    session = parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    return Sender(address, environ.get("HTTP_AUTHORIZATION") or session or address)


def _is_strangers_poll(environ: Environ) -> bool:
    waits = environ["REQUEST_METHOD"] == "GET" and "wait=" in environ["QUERY_STRING"]
    anonymous = "HTTP_AUTHORIZATION" not in environ and settings.SESSION_COOKIE_NAME not in environ.get(
        "HTTP_COOKIE", ""
    )
    return waits and anonymous and bool(_SPECTATING.match(environ["PATH_INFO"]))


async def _sleep(woken: asyncio.Event, seconds: float, receive: Receive | None) -> None:
    waking = asyncio.create_task(woken.wait())
    leaving = [asyncio.create_task(_hang_up(receive))] if receive else []
    done, pending = await asyncio.wait(
        [waking, *leaving], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
    )
    for task in pending:
        task.cancel()
    if done - {waking}:
        raise exchange.HungUpError


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
