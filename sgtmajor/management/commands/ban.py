from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.accounts.models import Player
from games.web import revisions
from games.web.refusals import RefusalError
from sgtmajor.site.services.banning import ban, lift_ban


class Command(BaseCommand):
    help = "Shut an account out, hide what it made and stop its tournaments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handle")
        parser.add_argument("--lift", action="store_true", help="Let it back in, and show what it made.")

    def handle(self, *args: str, handle: str, lift: bool, **options: Any) -> None:
        # A ban changes the player's handle, but leaves the user's name as it was.
        account = Player.objects.filter(user__username__iexact=handle).first()
        if account is None:
            raise CommandError(f"There is no account {handle}. To ban a bot, name its owner.")
        try:
            (lift_ban if lift else ban)(account)
        except RefusalError as error:
            raise CommandError(error.detail) from error
        revisions.raise_on_commit(revisions.SITE)
        self.stdout.write(f"{handle} is {'no longer ' if lift else ''}banned.")
