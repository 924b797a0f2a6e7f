"""Helpers for queueing tasks, waiting, and shutting down promptly."""

import logging
import threading
from typing import Any

from celery import Task
from django.db import connection, transaction

logger = logging.getLogger(__name__)

stopping = threading.Event()
"""Set when the process is asked to exit. Long polls and drivers watch it."""


def enqueue(task: "Task[Any, Any]", *args: object, queue: str | None = None) -> None:
    """Send a task once the transaction commits. If the broker is down, a periodic sweep finds the work."""

    def send() -> None:
        try:
            task.apply_async(args, queue=queue) if queue else task.apply_async(args)
        except Exception as error:
            logger.warning("Could not queue %s (%s); a sweep will.", task.name, type(error).__name__)

    transaction.on_commit(send)


def release_connection() -> None:
    """Give a pooled database connection back before a wait. The next query takes another."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
