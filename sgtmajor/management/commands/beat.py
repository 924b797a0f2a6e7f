from typing import Any

from django.core.management import BaseCommand

from sgtmajor.management.broker import require_broker
from sgtmajor.server import lifecycle, workers


class Command(BaseCommand):
    help = "Run the scheduler, which has the workers sweep for due work. A second one does no harm."

    def handle(self, *args: str, **options: Any) -> None:
        require_broker()
        lifecycle.prepare_process()
        with workers.running_scheduler():
            lifecycle.wait_for_stop()
