from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from sgtmajor.management.broker import require_broker
from sgtmajor.server import lifecycle, web
from sgtmajor.server.shared_key import require_shared_key


class Command(BaseCommand):
    help = "Migrate, then run the web server alone. `worker` and `beat` run beside it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")

    def handle(self, *args: str, host: str, port: int, **options: Any) -> None:
        require_broker()
        require_shared_key()
        listener = web.listen(host, port)
        lifecycle.migrate()
        lifecycle.prepare_process()
        web.run_web(listener)
