"""The database (PostgreSQL when DATABASE_URL is set, otherwise a SQLite file) and the caches."""

import sqlite3
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from sgtmajor.settings.environment import DATA_DIR, env
from sgtmajor.settings.workers import REDIS_CLIENT_URL

DB_CONNECTIONS = env.int("SGTMAJOR_DB_CONNECTIONS", 12)

_url = env.str("DATABASE_URL", "")
_database: dict[str, Any] = (
    env.db_url_config(_url)
    if _url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "sgtmajor.sqlite3")}
)
_options = _database.setdefault("OPTIONS", {})

if _database["ENGINE"].endswith("sqlite3"):
    if sqlite3.sqlite_version_info < (3, 35):
        raise ImproperlyConfigured(
            f"This Python has SQLite {sqlite3.sqlite_version}, and sgtmajor needs 3.35 or later. "
            "Use a newer Python, or set DATABASE_URL to a PostgreSQL database."
        )
    # An immediate transaction takes the write lock at its start, which stands in for row locks.
    _options.update(transaction_mode="IMMEDIATE", timeout=30, init_command="PRAGMA journal_mode=WAL")
    _database["CONN_MAX_AGE"] = None  # A new connection reads the whole schema, which costs more than a move.
else:
    # Give up on a silent connection within 20 seconds. Left to the system, a query could wait for two hours.
    _patience = {"keepalives_idle": 5, "keepalives_interval": 5, "keepalives_count": 3}
    _options.update({"connect_timeout": 5, "tcp_user_timeout": 20_000, **_patience, **_options})
    # A worker that freezes inside a transaction must not hold its row locks for ever.
    _options.setdefault("options", "-c idle_in_transaction_session_timeout=20s")
    _options["pool"] = {
        "min_size": 1,
        "max_size": DB_CONNECTIONS,
        "timeout": 15,
        "reconnect_timeout": 4,  # Give up early and retry on demand, rather than back off for minutes.
    }
    _database["CONN_HEALTH_CHECKS"] = True

DATABASES = {"default": _database}

_IN_MEMORY = "django.core.cache.backends.locmem.LocMemCache"
CACHES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": _IN_MEMORY},
    "pages": {"BACKEND": _IN_MEMORY, "LOCATION": "pages", "OPTIONS": {"MAX_ENTRIES": 2000}},
    "presence": {"BACKEND": _IN_MEMORY, "LOCATION": "presence", "OPTIONS": {"MAX_ENTRIES": 20_000}},
    "template_fragments": {"BACKEND": _IN_MEMORY, "LOCATION": "fragments"},
    # Every process must see the same revisions, including a command that is run beside the server.
    "revisions": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "revisions",
    },
}
if REDIS_CLIENT_URL:
    CACHES["default"] = CACHES["presence"] = CACHES["revisions"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [REDIS_CLIENT_URL],
        "KEY_PREFIX": "sgtmajor",
        "OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1},
    }
