"""Celery's workers and scheduler, in threads."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from celery.worker import state
from django.conf import settings

from bots.kinds.thinking import stop_thinking
from bots.workshop.services import uploads
from games.play.services import clocks
from games.web import connectivity
from games.web.background import stopping
from sgtmajor.celery import app, make_app
from sgtmajor.server.lifecycle import repeat_in_thread

logger = logging.getLogger(__name__)

STOP_SECONDS = 10


@contextmanager
def running_workers(queues: Iterable[str]) -> Iterator[None]:
    """Run a worker with its own threads for each queue, so that a busy queue never holds up another."""
    # Our command has already run Django's checks, which each worker would otherwise repeat.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    threads = [
        threading.Thread(target=_work, args=(_worker(queue),), name=f"worker-{queue}", daemon=True)
        for queue in queues
    ]
    for thread in threads:
        thread.start()
    uploads.prepare()
    connectivity.watch()
    repeat_in_thread(lambda: clocks.beat("worker"), every=5)
    try:
        yield
    finally:
        stopping.set()
        stop_thinking()
        state.should_stop = 0  # type: ignore[assignment]  # Celery's warm shutdown, with exit code 0.
        for thread in threads:
            thread.join(STOP_SECONDS)


@contextmanager
def running_scheduler() -> Iterator[None]:
    """Keep sending the sweeps. Celery's own scheduler stalls when the system clock is set back."""
    stopped = threading.Event()
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        threading.Thread(target=_keep_sending, args=(entry, stopped), name="scheduler", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _keep_sending(entry: dict[str, Any], stopped: threading.Event) -> None:
    while not stopped.wait(entry["schedule"]):
        try:
            app.send_task(entry["task"], ignore_result=True, **entry["options"])
        except Exception as error:
            logger.warning("Could not queue %s (%s).", entry["task"], type(error).__name__)


def _worker(queue: str) -> Any:
    # An app's choice of queues is shared by its workers, so each worker needs an app of its own.
    own_app = make_app()
    return own_app.WorkController(
        hostname=f"{queue}@%h",
        queues=[queue],
        pool_cls="threads",
        concurrency=settings.WORKER_THREADS[queue],
        # A process can have only one Celery event loop, but this process has several workers.
        use_eventloop=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )


def _work(worker: Any) -> None:
    try:
        worker.start()
    finally:
        stopping.set()  # A process with a dead worker should exit, to be restarted.
