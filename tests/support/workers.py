"""The real tasks and the real in-memory broker, worked by the test's own thread."""

from datetime import timedelta
from queue import Empty

from django.conf import settings
from django.db import connection
from django.db.models import F

from games.notifications.models import Destination, Notification
from games.play.models.match import Match
from sgtmajor.celery import app


def work(times=1):
    """Run tasks until none is left, delivering each `times` times."""
    app.loader.import_default_modules()
    sweeps = [app.tasks[name] for name in settings.CELERY_BEAT_SCHEDULE if name.endswith("sweep")]
    _drain(times)
    while True:
        for sweep in sweeps:
            sweep()
        if not _drain(times):
            return


def run_queued():
    """Run the queued tasks and no sweep, which is quicker between the moves of a match."""
    _drain(1)


def discard_messages():
    """Lose every message, as a flushed broker would."""
    connection.run_on_commit.clear()
    _take_messages()


def _drain(times):
    ran = 0
    while True:
        # A test's transaction never commits, so do here what its commit would.
        while connection.run_on_commit:
            connection.run_on_commit.pop(0)[1]()
        messages = _take_messages()
        if not messages:
            return ran
        for name, (args, kwargs, _) in messages * times:
            app.tasks[name](*args, **kwargs)
            ran += 1


def _take_messages():
    messages = []
    with app.connection_for_read() as broker:
        for name in settings.WORKER_THREADS:
            with broker.SimpleQueue(app.amqp.queues[name], no_ack=True) as queue:
                try:
                    while message := queue.get_nowait():
                        messages.append((message.headers["task"], message.payload))
                except Empty:
                    pass
    return messages


def let_time_pass(seconds):
    """Age every match's clocks and leases."""
    stamps = ("turn_started_at", "deadline", "due_at", "lease_until")
    Match.objects.update(**{stamp: F(stamp) - timedelta(seconds=seconds) for stamp in stamps})


def send_notifications(seconds=60):
    """Let so long pass for notifications and their destinations, and send what is then due."""
    Notification.objects.update(created_at=F("created_at") - timedelta(seconds=seconds))
    Destination.objects.update(wait_until=F("wait_until") - timedelta(seconds=seconds))
    app.tasks["games.notifications.tasks.sweep"]()
    _drain(1)
