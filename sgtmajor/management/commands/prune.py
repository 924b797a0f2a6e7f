from argparse import ArgumentParser
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from sgtmajor.site.services.files import writing_whole
from tournaments.arenas.services import pruning

_MOST_DAYS = 36_500


class Command(BaseCommand):
    help = "Write old arena matches' records to a file, then remove their cards and moves. Results stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A new file, such as records-2026.jsonl.gz.")
        parser.add_argument("--older-than", type=int, required=True, metavar="DAYS")
        parser.add_argument("--dry-run", action="store_true", help="Only count the matches.")

    def handle(self, *args: str, file: Path, older_than: int, dry_run: bool, **options: Any) -> None:
        if not 0 <= older_than <= _MOST_DAYS:
            raise CommandError(f"--older-than takes a number of days from 0 to {_MOST_DAYS}.")
        if file.exists():
            raise CommandError(f"{file} exists, and may hold the only copy of some records. Name another.")
        if file.suffix != ".gz":
            raise CommandError("The records are compressed, so give the file a name that ends in .gz.")
        ended_before = timezone.now() - timedelta(days=older_than)
        count = pruning.prunable(ended_before).count()
        if dry_run or not count:
            self.stdout.write(f"{count} matches could be pruned. Nothing was written or changed.")
            return
        try:
            with writing_whole(file) as draft:
                written = pruning.write_records(ended_before, draft)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}. Nothing was pruned.") from error
        self.stdout.write(f"Wrote {len(written)} records to {file}.")
        self.stdout.write(f"Pruned {pruning.prune(written, ended_before)} matches.")
