"""A tournament of house-heuristic alone, stored in PostgreSQL, beside the same matches in memory."""

import argparse
import os
import subprocess
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import psycopg

from benchmarks.matches import play_match, seed_for
from benchmarks.service import processor_seconds, report, running_service
from bots.house import HOUSE_BOTS
from bots.house.choosing import SPARES, STAND_IN
from games.rules.ruleset import resolve
from tests.support.servers import until
from tests.support.site import Site, fetch

PROGRESS = """
    SELECT matches_ended, extract(epoch FROM ended_at - started_at),
           (SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock')
    FROM tournaments_tournament
"""


def in_memory(rounds: int, matches: int = 200) -> float:
    rules, players, started = (
        resolve({"rounds": rounds}),
        [HOUSE_BOTS[STAND_IN].choose] * 3,
        time.monotonic(),
    )
    for number in range(matches):
        play_match(rules, seed_for("speed", number), players)
    return matches * rounds / (time.monotonic() - started)


class Run(NamedTuple):
    rounds_a_second: float
    processor_ms: float
    """Processor time for a round, in the workers and their thinking processes."""
    machine_ms: float
    """The same in every process, PostgreSQL's among them."""
    lock_wait_ms: float
    """Time spent waiting for locks in a round, from samples of PostgreSQL's sessions."""


def stored(rounds: int, matches: int, workers: int) -> Run:
    """Measure a tournament from its start to its last result, and print a lone worker's memory."""
    with running_service(workers, SGTMAJOR_LUCK="false") as site:
        admin = site.add_admin()
        terms = {"name": "Speed", "kind": "arena", "rules": {"rounds": rounds}, "sittings": matches}
        path = f"tournaments/{admin.post('tournaments/', terms)['id']}/"
        for handle in (STAND_IN, *SPARES):
            admin.post(path + "entries/", {"player": handle})
        until(lambda: fetch(f"{site.url}/healthz?strict")[0] == 200)
        time.sleep(2 * workers)  # Starting up is not counted.
        before, machine_before, waiting = processor_seconds(*site.workers), machine_seconds(), []
        admin.post(path + "start/")
        marks = [mark for mark in (1000, matches) if mark <= matches and workers == 1]
        with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
            seconds = None
            while seconds is None:
                time.sleep(0.1)
                [(ended, seconds, locked)] = database.execute(PROGRESS).fetchall()
                waiting.append(locked)
                if marks and ended >= marks[0]:
                    print(f"Worker's memory after {marks.pop(0):,} matches: {resident_megabytes(site)} MB")
        rate, spent = matches * rounds / float(seconds), processor_seconds(*site.workers) - before
        each = [1000 * taken / (matches * rounds) for taken in (spent, machine_seconds() - machine_before)]
    return Run(rate, *each, 1000 * fmean(waiting) / rate)


def machine_seconds() -> float:
    user, nice, system, _, _, interrupts, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + interrupts + soft) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(site: Site) -> int:
    """Return the memory of the first worker and its thinking processes."""
    group = subprocess.run(
        ["pgrep", "-g", str(site.workers[0].pid)], capture_output=True, text=True
    ).stdout.split()
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in group)
    return pages * os.sysconf("SC_PAGE_SIZE") // 2**20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="With more workers, at most 1,000.")
    parser.add_argument("--rounds", type=int, default=9)
    size = parser.parse_args()
    for workers in (1, 2, 4):
        run = stored(size.rounds, size.matches if workers == 1 else min(size.matches, 1000), workers)
        if workers == 1:
            report("One worker", run.rounds_a_second, in_memory(size.rounds), "rounds a second", 0.5)
        print(
            f"{workers} workers: {run.rounds_a_second:.0f} rounds a second; a round takes "
            f"{run.processor_ms:.1f} ms of their processor time, {run.machine_ms:.1f} ms of the machine's, "
            f"and {run.lock_wait_ms:.2f} ms of waiting for locks"
        )
