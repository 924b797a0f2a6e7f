from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from sgtmajor.site.services.backup import BackupError, write_backup


class Command(BaseCommand):
    help = "Copy everything to one file. It is safe while the service runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="For example, club.jsonl.gz.")
        parser.add_argument("--overwrite", action="store_true", help="Replace the file if it exists.")

    def handle(self, *args: str, file: Path, overwrite: bool, **options: Any) -> None:
        if file.exists() and not (overwrite and file.is_file()):
            raise CommandError(f"{file} exists. Name another file, or add --overwrite.")
        try:
            rows = write_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        except BackupError as error:
            raise CommandError(error) from error
        self.stdout.write(f"Wrote {rows} rows to {file}. It holds secrets, so keep it private.")
