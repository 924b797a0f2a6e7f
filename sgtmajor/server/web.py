"""The web server."""

import resource
import socket
from contextlib import suppress
from types import FrameType

import uvicorn
from django.core.management import CommandError
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection

from games.play.services import clocks
from games.web.background import stopping
from sgtmajor.server.gateway.application import Gateway
from sgtmajor.server.lifecycle import repeat_in_thread

OPEN_FILES = 65_536
KEEP_ALIVE_SECONDS = 130
"""This is longer than Caddy's 120, so that Caddy never uses a connection that we are closing."""


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        stopping.set()  # This makes long polls answer, which uvicorn is about to wait for.
        super().handle_exit(sig, frame)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host} port {port}: {error}. Try another with --port."
        ) from error


def run_web(listener: socket.socket) -> None:
    """Serve until the process is told to stop."""
    _allow_more_open_files()
    application = Gateway(get_internal_wsgi_application())
    clocks.beat_web(starting=True)
    connection.close()
    repeat_in_thread(clocks.beat_web, every=0.5)
    config = uvicorn.Config(
        application,
        interface="asgi3",
        http="h11",  # httptools drops the body of a request that offers to upgrade to HTTP/2.
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # Django reads the proxy headers, and only as far as SGTMAJOR_PROXIES allows.
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=10,
    )
    _Server(config).run(sockets=[listener])


def _allow_more_open_files() -> None:
    # The usual soft limit is 1,024 or less, which a hall of long polls would reach.
    with suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
