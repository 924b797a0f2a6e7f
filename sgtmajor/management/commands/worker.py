from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from sgtmajor.management.broker import require_broker
from sgtmajor.server import lifecycle, workers
from sgtmajor.server.shared_key import require_shared_key


class Command(BaseCommand):
    help = "Run a Celery worker. Any number may run at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=list(settings.WORKER_THREADS),
            help="Serve only this; repeatable.",
        )

    def handle(self, *args: str, queue: list[str] | None, **options: Any) -> None:
        require_broker()
        require_shared_key()
        lifecycle.prepare_process()
        with workers.running_workers(queue or settings.WORKER_THREADS):
            lifecycle.wait_for_stop()
