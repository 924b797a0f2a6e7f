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

from bots.kinds import thinking
from games.web.background import release_connection, stopping

logger = logging.getLogger(__name__)


def migrate() -> None:
    call_command("migrate", verbosity=0, interactive=False)
    connection.close()


def checkpoint() -> None:
    """Move SQLite's write-ahead log into the database file, so that a copy of that file is complete."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()


def repeat_in_thread(action: Callable[[], object], *, every: float) -> None:
    """Repeat an action in a thread until the process stops, carrying on after a database outage."""

    def loop() -> None:
        while not stopping.wait(every):
            try:
                action()
            except DatabaseError as error:
                logger.warning("The database is not answering (%s).", type(error).__name__)
                connection.close()
            release_connection()

    threading.Thread(target=loop, name="heartbeat", daemon=True).start()


def prepare_process() -> None:
    """Tune the interpreter for a long run, and make signals set `stopping`. Call it in the main thread."""
    gc.freeze()  # The loaded code is never freed, so the collector need not scan it.
    # Switch threads often. A move releases the GIL at each query, and beside a busy thread it would wait 5 ms
    # every time.
    sys.setswitchinterval(0.0005)
    thinking.scheduler.start()  # From now on, the machine's other processes count this one's memory.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())


def wait_for_stop() -> None:
    # Event.wait could deadlock, since the signal handler needs its lock and runs in this same thread.
    while not stopping.is_set():
        time.sleep(0.1)
