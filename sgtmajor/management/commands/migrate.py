import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connection, transaction

_LOCK = 358


class Command(migrate.Command):
    """This is Django's `migrate`, made safe to kill and to run twice at once."""

    def handle(self, *args: Any, **options: Any) -> None:
        with _one_at_a_time(), ExitStack() as self._migration:
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        # Django commits most migrations first and records them afterwards. Here both commit together.
        if action == "apply_start" and migration.atomic:
            # SQLite can turn its constraint checks off only outside a transaction.
            self._migration.enter_context(connection.constraint_checks_disabled())
            self._migration.enter_context(transaction.atomic())
        elif action == "apply_success":
            self._migration.close()
        super().migration_progress_callback(action, migration, fake)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrating.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
