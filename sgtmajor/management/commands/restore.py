from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from sgtmajor.server.lifecycle import migrate
from sgtmajor.site.services.backup import BackupError, restore_access, restore_backup


class Command(BaseCommand):
    help = "Load a backup into a new database, SQLite or PostgreSQL. One that is in use is left alone."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        migrate()
        try:
            rows = restore_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except BackupError as error:
            raise CommandError(error) from error
        migrate()
        has_keys = restore_access(file)
        self.stdout.write(f"Restored {rows} rows.")
        if not has_keys:
            self.stdout.write(
                "Backups from before 0.3 hold no keys. To keep shared pads' links, copy secret-key from the "
                "old data folder, or set the same SGTMAJOR_SECRET_KEY."
            )
