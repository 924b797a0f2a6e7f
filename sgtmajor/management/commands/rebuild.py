from typing import Any

from django.core.management import BaseCommand

from games.web import revisions
from tournaments.ladder.services import ratings
from tournaments.standings.services import tallies


class Command(BaseCommand):
    help = "Work out every tournament's, season's and ladder's standings afresh from the results."

    def handle(self, *args: str, **options: Any) -> None:
        tallies.rebuild()
        ratings.rebuild()
        revisions.raise_on_commit(revisions.SITE)
        self.stdout.write("The standings are rebuilt.")
