"""Starting up and stopping in good order."""

import gc
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable

from django.core.management import call_command
from django.db import Error as DatabaseError
from django.db import connection

from games.web.background import release_connection, stopping

logger = logging.getLogger(__name__)


def migrate() -> None:
    call_command("migrate", verbosity=0, interactive=False)
    connection.close()


def checkpoint() -> None:
    """Threads keep their SQLite connections to the end. Leave the file whole, for whoever copies it alone."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()


def keep_doing(action: Callable[[], None], *, every: float) -> None:
    """Repeat a database write in a thread until the process stops, through any outage."""

    def loop() -> None:
        while not stopping.wait(every):
            try:
                action()
            except DatabaseError as error:
                logger.warning("The database is not answering (%s).", type(error).__name__)
                connection.close()
            release_connection()

    threading.Thread(target=loop, name="heartbeat", daemon=True).start()


def settle_in() -> None:
    """Prepare for a long run, which a signal ends. Call it in the main thread."""
    gc.freeze()  # The loaded code stays for good.
    # A move lets go of the GIL at each query. Beside a busy thread it would wait 5 ms every time.
    sys.setswitchinterval(0.0005)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())


def wait_for_stop() -> None:
    # Not Event.wait, whose lock the signal handler would then find held by its own thread.
    while not stopping.is_set():
        time.sleep(0.1)
