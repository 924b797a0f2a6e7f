"""A tournament of house-heuristic alone, stored in PostgreSQL, beside the same matches in memory."""

import argparse
import os
import subprocess
import time
from pathlib import Path

import psycopg

from benchmarks.matches import play_match, seed_for
from benchmarks.service import report, running_service
from bots.runner.house import SPARES, STAND_IN
from bots.strategies import HOUSE_BOTS
from games.rules.ruleset import resolve
from tests.support.servers import until
from tests.support.site import Site


def in_memory(rounds: int, matches: int = 200) -> float:
    rules, players, started = (
        resolve({"rounds": rounds}),
        [HOUSE_BOTS[STAND_IN].choose] * 3,
        time.monotonic(),
    )
    for number in range(matches):
        play_match(rules, seed_for("speed", number), players)
    return matches * rounds / (time.monotonic() - started)


def stored(rounds: int, matches: int, workers: int) -> float:
    """Rounds a second, from the start to the last result. Prints the worker's memory on the way."""
    with running_service(workers, SGTMAJOR_LUCK="false") as site:
        admin = site.add_admin()
        terms = {"name": "Speed", "kind": "arena", "rules": {"rounds": rounds}, "sittings": matches}
        path = f"tournaments/{admin.post('tournaments/', terms)['id']}/"
        for handle in (STAND_IN, *SPARES):
            admin.post(path + "entries/", {"player": handle})
        admin.post(path + "start/")
        with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:

            def ask(column: str) -> float:
                return database.execute(f"SELECT {column} FROM tournaments_tournament").fetchall()[0][0]

            for mark in (1000, 10_000):
                if mark <= matches and workers == 1:
                    until(lambda mark=mark: ask("matches_ended") >= mark, 3600, every=1)
                    print(f"Worker's memory after {mark:,} matches: {resident_megabytes(site)} MB")
            seconds = until(lambda: ask("extract(epoch FROM ended_at - started_at)"), 3600, every=1)
    return matches * rounds / float(seconds)


def resident_megabytes(site: Site) -> int:
    """Of the first worker and its thinking processes."""
    group = subprocess.run(
        ["pgrep", "-g", str(site.workers[0].pid)], capture_output=True, text=True
    ).stdout.split()
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in group)
    return pages * os.sysconf("SC_PAGE_SIZE") // 2**20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=9)
    size = parser.parse_args()
    one = stored(size.rounds, size.matches, workers=1)
    report("One worker", one, in_memory(size.rounds), "rounds a second", 0.5)
    report(
        "Two workers", stored(size.rounds, min(size.matches, 3000), workers=2), one, "rounds a second", 1.5
    )
