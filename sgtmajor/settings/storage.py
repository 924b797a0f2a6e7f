"""The database: PostgreSQL when DATABASE_URL is set, otherwise a SQLite file."""

from typing import Any

from sgtmajor.settings.environment import DATA_DIR, env

_url = env.str("DATABASE_URL", "")
_database: dict[str, Any] = (
    env.db_url_config(_url)
    if _url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "sgtmajor.sqlite3")}
)
_options = _database.setdefault("OPTIONS", {})

if _database["ENGINE"].endswith("sqlite3"):
    # An immediate transaction takes the write lock at its start, which stands in for row locks.
    _options.update(transaction_mode="IMMEDIATE", timeout=30, init_command="PRAGMA journal_mode=WAL")
    _database["CONN_MAX_AGE"] = 0
else:
    _options.setdefault("connect_timeout", 5)
    # A worker that freezes inside a transaction must not hold its row locks for ever.
    _options.setdefault("options", "-c idle_in_transaction_session_timeout=20s")
    _options["pool"] = {
        "min_size": 1,
        "max_size": env.int("SGTMAJOR_DB_CONNECTIONS", 12),
        "timeout": 15,
        "reconnect_timeout": 4,  # Give up early and retry on demand, rather than back off for minutes.
    }
    _database["CONN_HEALTH_CHECKS"] = True

DATABASES = {"default": _database}
