"""Backups that any later version can restore, into either database.

A backup is gzipped JSON Lines: a header, each table's columns and then its rows, and a count of the rows.
The header lists the applied migrations, and holds the keys that sign links and the guests' sessions.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Model

from games.accounts.models import Player
from games.accounts.services import guest_sessions, keys
from sgtmajor.site.services.files import writing_whole

FORMAT = 1
OUR_APPS = ("accounts", "games", "bots", "tournaments")
_BATCH = 500

Migration = tuple[str, str]


class BackupError(Exception):
    """A failure whose message tells the operator what to do."""


def write_backup(path: Path) -> int:
    """Write a consistent snapshot of the database without holding up play, and return its row count."""
    executor = MigrationExecutor(connection)
    applied = sorted(key for key in executor.loader.applied_migrations if key[0] in OUR_APPS)
    if not applied:
        raise BackupError("This database is empty. Check DATABASE_URL and SGTMAJOR_DATA_DIR.")
    migrations = sorted(dict(applied).items())
    rows = 0
    # Only the file's owner may read it, since it holds password hashes, keys and secret seeds.
    with writing_whole(path) as draft, gzip.open(draft, "wt", compresslevel=6) as file, _snapshot():
        access = {"keys": keys.from_secret_key(), "guest_sessions": guest_sessions.export_sessions()}
        file.write(_line({"sgtmajor_backup": FORMAT, "migrations": migrations, **access}))
        for model in _our_models(_apps_at(executor, migrations)):
            columns = [field.attname for field in model._meta.concrete_fields]
            file.write(_line({"table": model._meta.label_lower, "columns": columns}))
            table = model._base_manager.order_by("pk").values_list(*columns)
            for row in table.iterator(_batch_size(model)):
                file.write(_line(row))
                rows += 1
        file.write(_line({"rows": rows}))
    return rows


def restore_backup(path: Path) -> int:
    """Load a backup into a new, migrated database. The caller then migrates and calls `restore_access`."""
    migrations, rows = _inspect(path)
    if Player.objects.exclude(kind=Player.Kind.HOUSE).exists():
        raise BackupError(
            "This database is in use, and restoring would overwrite it. "
            "Point SGTMAJOR_DATA_DIR or DATABASE_URL at a new one, and restore before you first serve it."
        )
    executor = MigrationExecutor(connection)
    if not set(migrations) <= set(executor.loader.graph.nodes):
        raise BackupError("This backup was made by a newer sgtmajor. Upgrade, then restore it.")
    executor.migrate(migrations)  # This goes back to the backup's schema.
    apps = _apps_at(executor, migrations)
    models = _our_models(apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model, batch in _batches(_lines(path), apps):
            model._base_manager.bulk_create(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return rows


@transaction.atomic
def restore_access(path: Path) -> bool:
    """Make a restored site's links and guests' cookies work. Return false if the backup has no keys."""
    header = next(_lines(path))
    keys.adopt(header.get("keys", {}))
    guest_sessions.import_sessions(header.get("guest_sessions", []))
    return "keys" in header


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `transaction.atomic` would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _apps_at(executor: MigrationExecutor, migrations: list[Migration]) -> Apps:
    return executor.loader.project_state(migrations).apps


def _our_models(apps: Apps) -> list[type[Model]]:
    """Return our models, without the unused links to Django's groups and permissions."""
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in OUR_APPS
        and model._meta.model_name not in ("user_groups", "user_user_permissions")
    ]


def _batch_size(model: type[Model]) -> int:
    """Return how many rows to hold at once. A row that contains a file may be megabytes long."""
    return 1 if any(isinstance(field, BinaryField) for field in model._meta.concrete_fields) else _BATCH


def _line(document: object) -> str:
    def as_text(value: object) -> str:
        if isinstance(value, bytes | memoryview):
            return base64.b64encode(value).decode()  # A BinaryField reads text as base64.
        return value.isoformat() if isinstance(value, date | time) else str(value)

    return json.dumps(document, separators=(",", ":"), default=as_text) + "\n"


def _lines(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path, "rt") as file:
            yield from map(json.loads, file)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise BackupError(f"{path} is damaged, or is not a backup ({error}).") from error


def _inspect(path: Path) -> tuple[list[Migration], int]:
    """Check the whole file before anything is changed, and return its migrations and row count."""
    lines = _lines(path)
    header = last = next(lines, None)
    if not isinstance(header, dict) or "sgtmajor_backup" not in header:
        raise BackupError(f"{path} is not a backup made by `sgtmajor backup`.")
    if header["sgtmajor_backup"] != FORMAT:
        raise BackupError("This backup was made by a newer sgtmajor. Upgrade, then restore it.")
    rows = 0
    for last in lines:
        rows += isinstance(last, list)
    if last != {"rows": rows}:
        raise BackupError(f"{path} is incomplete.")
    return [(app, name) for app, name in header["migrations"]], rows


def _batches(lines: Iterable[Any], apps: Apps) -> Iterator[tuple[type[Model], list[Model]]]:
    batch: list[Model] = []
    for line in lines:
        if batch and (isinstance(line, dict) or len(batch) == _batch_size(type(batch[0]))):
            yield type(batch[0]), batch
            batch = []
        if isinstance(line, dict) and "table" in line:
            model = apps.get_model(line["table"])
            fields = [model._meta.get_field(column) for column in line["columns"]]
        elif isinstance(line, list):
            values = zip(fields, line, strict=True)
            batch.append(model(**{field.attname: field.to_python(value) for field, value in values}))
