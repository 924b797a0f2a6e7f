import secrets
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from games.accounts.models import Player, User
from games.accounts.services.accounts import create_account
from games.accounts.services.tokens import issue_token
from sgtmajor.server import addresses, lifecycle, web, workers
from tournaments.arenas.services.demo import add_sample_arena

ADMIN = "admin"


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler together."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
        where.add_argument(
            "--lan",
            action="store_true",
            help="Open it to the local network, such as the phones in a hall.",
        )
        parser.add_argument(
            "--demo", action="store_true", help="Add a sample tournament for the workers to play."
        )

    def handle(self, *args: str, host: str, lan: bool, port: int, demo: bool, **options: Any) -> None:
        listener = web.listen(addresses.ALL_INTERFACES if lan else host, port)
        url = addresses.adopt_listener(listener, lan=lan)
        lifecycle.migrate()
        if demo:
            add_sample_arena()
        self._greet(url)
        lifecycle.prepare_process()
        with workers.running_workers(settings.WORKER_THREADS), workers.running_scheduler():
            web.run_web(listener)
        lifecycle.checkpoint()
        self.stdout.write("Stopped.")

    def _greet(self, url: str) -> None:
        lines = [f"sgtmajor is at {url}/", f"  API reference   {url}/api/v1/docs/"]
        if (
            not User.objects.filter(is_superuser=True).exists()
            and not Player.objects.with_handle(ADMIN).exists()
        ):
            password = secrets.token_urlsafe(12)
            _, token = issue_token(create_account(ADMIN, password, admin=True), "First token")
            lines += [
                f"  Admin handle    {ADMIN}",
                f"  Admin password  {password}",
                f"  Admin token     {token}",
            ]
            lines += ["Keep the password and the token: they are shown only this once."]
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()
