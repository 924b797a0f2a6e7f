"""A stored arena of uploaded starters beside the same bots as instant webhooks, and a worker's memory."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings

from benchmarks.house_tournament import resident_megabytes
from benchmarks.service import processor_seconds, report, running_service
from bots.sandbox import runner
from tests.support.servers import free_port, listening, until
from tests.support.site import ROOT, HttpClient, Site
from tests.support.uploading import STARTER, compiled_c, upload

FIELD = 12
BUNDLES = 60
FLAT = 1.1


@contextmanager
def arena(
    site: Site, admin: HttpClient, handles: list[str], **terms: object
) -> Iterator[Callable[[str], float]]:
    """Start the arena, and return a function that evaluates an SQL expression on its row."""
    number = admin.post("tournaments/", {"name": "Speed", "kind": "arena", **terms})["id"]
    for handle in handles:
        admin.post(f"tournaments/{number}/entries/", {"player": handle})
    admin.post(f"tournaments/{number}/start/")
    with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
        query = f"SELECT {{}} FROM tournaments_tournament WHERE id = {number}"
        yield lambda expression: database.execute(query.format(expression)).fetchall()[0][0]
        assert database.execute("SELECT count(*) FROM games_fault").fetchall() == [(0,)]


def rates(
    site: Site, admin: HttpClient, handles: list[str], sittings: int, groups: list[subprocess.Popen]
) -> tuple[float, float]:
    """Return the decisions made in a second, and in a second of those process groups' processor time."""
    before = processor_seconds(*groups)
    with arena(site, admin, handles, sittings=sittings, seconds_per_move=30) as ask:
        seconds = until(lambda: ask("extract(epoch FROM ended_at - started_at)"), 3600, every=0.5)
        decisions = ask(
            "(SELECT sum(version - 1) FROM games_match WHERE created_at >= tournaments_tournament.created_at)"
        )
    return decisions / float(seconds), decisions / (processor_seconds(*groups) - before)


def speed(site: Site, admin: HttpClient, sittings: int) -> None:
    port = free_port()
    host = site.spawn(sys.executable, ROOT / "benchmarks" / "slow_bot.py", str(port))
    until(lambda: listening(port))
    hooks, files = ([f"{kind}-{number}" for number in range(FIELD)] for kind in ("hook", "file"))
    for hook, file in zip(hooks, files, strict=True):
        admin.post("bots/", {"name": hook, "url": f"http://127.0.0.1:{port}/starter", "max_matches": 32})
        upload(admin, "bots/", name=file)
    groups = [site.workers[0], host]
    called, uploaded = (rates(site, admin, handles, sittings, groups) for handles in (hooks, files))
    report("Uploaded starters", uploaded[0], called[0], "decisions a second", 4)
    print(
        f"For each processor-second of the worker and the bots: {uploaded[1]:,.0f} against {called[1]:,.0f}"
    )


def memory(site: Site, admin: HttpClient, matches: int) -> None:
    handles = [f"bundle-{number}" for number in range(BUNDLES)]
    for number, handle in enumerate(handles):
        if number % 6:
            upload(admin, "bots/", f"{STARTER}\nTABLE = list(range({10_000 + number}))\n", name=handle)
        else:  # A custom section makes it another file.
            upload(admin, "bots/", compiled_c() + bytes([0, 3, 1, ord("n"), number]), "bot.wasm", name=handle)
    readings = []
    with arena(site, admin, handles, sittings=matches * 3 // BUNDLES, rules={"rounds": 3}) as ask:
        for mark in (matches // 5, matches // 2, matches):
            until(lambda mark=mark: ask("matches_ended") >= mark, 3600, every=0.5)
            readings.append(resident_megabytes(site))
            print(
                f"Worker's memory after {mark:,} matches among {BUNDLES} bundles: {readings[-1]} MB",
                flush=True,
            )
    growth = max(readings) / readings[0]
    print(f"Growth: {growth:.2f}× (target at most {FLAT}×, {'met' if growth <= FLAT else 'NOT met'})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["speed", "memory"])
    parser.add_argument("--sittings", type=int, default=10, help="Of nine rounds at four tables, for speed.")
    parser.add_argument("--matches", type=int, default=1000, help="For memory; a multiple of 20.")
    options = parser.parse_args()
    settings.configure()  # Django encodes the uploads.
    runner.build()
    with running_service(workers=1, SGTMAJOR_UPLOADS="true", SGTMAJOR_LUCK="false") as running:
        director = running.add_admin()
        if options.only != "memory":
            speed(running, director, options.sittings)
        if options.only != "speed":
            memory(running, director, options.matches)
