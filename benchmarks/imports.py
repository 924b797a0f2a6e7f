"""Importing a long night on SQLite while a person plays, beside the same scores saved a table at a time.

Saving each table by the desk's own code is what an import would cost without writing in bulk.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import django

from tests.support.site import HttpClient, Site, fetch

PLAYERS = 999
SAMPLED_TABLES = 666


def totals(sittings: int) -> bytes:
    rng, rows = Random(0), ["sitting,table,player,points"]
    for sitting in range(1, sittings + 1):
        seats = enumerate(rng.sample(range(PLAYERS), PLAYERS))
        rows += [f"{sitting},{seat // 3 + 1},Guest {guest},{seat % 3 - 1}" for seat, guest in seats]
    return "\n".join(rows).encode()


def rounds(sittings: int) -> bytes:
    rng, rows = Random(0), ["sitting,table,round,player,target,tricks"]
    for sitting in range(1, sittings + 1):
        for seat, guest in enumerate(rng.sample(range(PLAYERS), PLAYERS)):
            rows += [
                f"{sitting},{seat // 3 + 1},{deal + 1},Guest {guest},"
                f"{(8, 5, 3)[(seat - deal) % 3]},{(7, 5, 4)[seat % 3]}"
                for deal in range(9)
            ]
    return "\n".join(rows).encode()


def processor_times(files: dict[str, bytes]) -> Iterator[str]:
    from django.db import transaction

    from games.accounts.services.accounts import create_account
    from games.rules.paper import PaperMatch
    from games.rules.ruleset import resolve
    from tournaments.clubs.services import clubs
    from tournaments.events.models.tournament import Tournament
    from tournaments.nights.queries.tables import TableState, tables_of
    from tournaments.nights.services import paper_scores, sittings
    from tournaments.spreadsheets.services.results import import_results
    from tournaments.spreadsheets.services.summary import Options

    me = create_account("timer", None, admin=True)
    for name, data in files.items():
        club = clubs.create_club("Speed", by=me)
        night = Tournament.objects.create(name="Speed", kind="paper", club=club, options=resolve().document)
        times = []
        for dry_run in (True, False):
            started = time.process_time()
            import_results(night, data, Options(dry_run=dry_run), by=me)
            times.append(time.process_time() - started)
        rows = len(data.splitlines()) - 1
        yield f"{name}, {rows:,} rows: preview {times[0]:.1f} s, import {times[1]:.1f} s"

    entries, sitting = list(night.entries.values_list("pk", flat=True)), None
    started = time.process_time()
    with transaction.atomic():
        for number in range(SAMPLED_TABLES):
            if not (first := 3 * number % PLAYERS):
                sitting = night.sittings.create(number=1000 + number)
            sittings.seat(sitting, {number + 1: entries[first : first + 3]})
        for table in tables_of(night).filter(sitting__number__gte=1000):
            state = TableState(night, table)
            paper_scores.store(
                state, state.matches[0], PaperMatch(totals=[-1, 0, 1]), 1, "", trusted=True, by=me
            )
    each = (time.process_time() - started) / SAMPLED_TABLES
    yield f"Baseline, the first file a table at a time: {6660 * each:.0f} s, from a tenth of its tables"


def play_until(player: HttpClient, done: Event) -> list[float]:
    """Return how long each move took. A refused request raises."""
    waits: list[float] = []
    while not done.is_set():
        match = player.post("matches/", {"seats": ["player", "house-random", "house-random"]})["id"]
        while not done.is_set() and player.get(f"matches/{match}/")["status"] != "finished":
            for turn in player.list("turns/?wait=1"):
                started = time.perf_counter()
                player.move(turn)
                waits.append(time.perf_counter() - started)
    return waits


def while_playing(site: Site, data: bytes) -> str:
    director, player, done = site.sign_up("director"), site.sign_up("player"), Event()
    night = director.post("tournaments/", {"name": "Speed", "kind": "paper"})["id"]
    headers = {"Authorization": f"Bearer {director.token}", "Content-Type": "text/csv"}
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play_until, player, done)
        try:
            for query in ("?dry_run=true", ""):
                status, _, body = fetch(
                    f"{site.url}/api/v1/tournaments/{night}/results/{query}", "POST", data, headers
                )
                assert status == 200, body
        finally:
            done.set()
        waits = playing.result()
    return f"Meanwhile a person made {len(waits)} moves with no error; the slowest took {max(waits):.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longest", action="store_true", help="Also the longest files that are allowed.")
    files = {"Totals": totals(20), "Rounds": rounds(2)}
    if parser.parse_args().longest:
        files |= {"Most rounds": rounds(13), "Most totals": totals(100)}
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        server = site.serve()
        print(while_playing(site, max(files.values(), key=lambda data: data.count(b"\n"))), flush=True)
        server.terminate()
        server.wait()
        site.log.unlink()
        os.environ.update(DJANGO_SETTINGS_MODULE="sgtmajor.settings", SGTMAJOR_DATA_DIR=f"{folder}/data")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        for line in processor_times(files):
            print(line, flush=True)


if __name__ == "__main__":
    main()
