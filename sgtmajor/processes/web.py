"""The web server."""

import resource
import socket
from contextlib import suppress
from types import FrameType

import uvicorn
from a2wsgi import WSGIMiddleware
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection

from games.background import stopping
from games.services import clocks
from games.waiting import MOST_WAITERS
from sgtmajor.processes.lifecycle import keep_doing

THREADS = MOST_WAITERS + 100
"""Started only as needed. A long poll keeps one, asleep."""


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        stopping.set()  # First, so that long polls answer and drivers let go.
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
    application = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]
    clocks.beat_web(starting=True)
    connection.close()
    keep_doing(clocks.beat_web, every=0.5)
    config = uvicorn.Config(
        application,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # Django reads them, and only as far as SGTMAJOR_PROXIES allows.
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    _Server(config).run(sockets=[listener])


def _allow_more_open_files() -> None:
    # The usual soft limit is 1,024 or less, which a hall of long polls would reach.
    with suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 8192), hard))
