import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.accounts.services.accounts import create_account
from games.accounts.services.tokens import issue_token
from games.web.refusals import RefusalError
from sgtmajor.server.lifecycle import migrate


class Command(BaseCommand):
    help = "Create an account without prompting. The last line of output is its API token."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The account's handle.")
        parser.add_argument("--admin", action="store_true", help="Let it use the admin and direct anything.")

    def handle(self, *args: str, name: str, admin: bool, **options: Any) -> None:
        migrate()
        password = secrets.token_urlsafe(12)
        try:
            player = create_account(name, password, admin=admin)
        except RefusalError as error:
            raise CommandError(error.detail) from error
        self.stdout.write(f"Created {player} with the password {password} and this token:")
        self.stdout.write(issue_token(player, "First token")[1])
