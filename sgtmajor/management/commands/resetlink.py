from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from games.accounts.services import resets


class Command(BaseCommand):
    help = "Print a link with which someone sets a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handle")

    def handle(self, *args: str, handle: str, **options: Any) -> None:
        user = resets.accounts_that_can_reset().filter(username__iexact=handle).first()
        if user is None:
            raise CommandError(f"There is no active account {handle}.")
        self.stdout.write(resets.link_for(user, settings.PUBLIC_URL or "http://127.0.0.1:8000"))
