"""Migrated databases to copy. Migrating takes longer than most tests, so one process does it for all."""

import fcntl
import hashlib
import tempfile
from pathlib import Path

from tests.support.servers import Postgres
from tests.support.site import ROOT, Site

_APPS = ("games", "games/accounts", "bots", "tournaments")


def sqlite_file(cache):
    def make(site):
        site.run("migrate")
        return (site.folder / "data" / "sgtmajor.sqlite3").read_bytes()

    return _made_once(cache, "sqlite3", make)


def postgres_dump(cache):
    def make(site):
        with Postgres() as postgres:
            url = site.environment["DATABASE_URL"] = postgres.new_database()
            site.run("migrate")
            return postgres.dump(url)

    return _made_once(cache, "dump", make)


def _made_once(cache, suffix, make):
    sources = [path for app in _APPS for path in sorted((ROOT / app / "migrations").glob("*.py"))]
    sources.append(ROOT / "constraints.txt")  # Django has migrations too.
    path = cache / f"{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:16]}.{suffix}"
    with (cache / f"{suffix}-lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            with tempfile.TemporaryDirectory() as folder:
                (cache / f"draft.{suffix}").write_bytes(make(Site(folder)))
            (cache / f"draft.{suffix}").replace(path)
    return path
