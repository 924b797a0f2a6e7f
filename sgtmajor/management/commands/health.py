from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from sgtmajor.site.health import PARTS, report


class Command(BaseCommand):
    help = "Say how each part of the service is, and exit with an error unless it is running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", nargs="?", choices=PARTS, help="Judge only this one.")

    def handle(self, *args: str, part: str | None, **options: Any) -> None:
        found = report()
        for name, value in found.items():
            self.stdout.write(f"{name}: {value}")
        if failing := [name for name in ([part] if part else PARTS) if found.get(name) != "ok"]:
            raise CommandError(f"Not running: {', '.join(failing)}.")
