"""A move, an upload's check and a small arena on `sgtmajor serve`, alone and beside a greedy account.

That account runs four arenas whose bots use nearly all of a `think_ms` of 1,000, has those bots on the
ladder, and keeps asking for checks and for previews of an import of 20,000 rows, several at a time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from statistics import mean
from threading import Event, Thread

from django.conf import settings

from benchmarks.imports import totals
from benchmarks.ladder_beside import move_milliseconds
from benchmarks.ladder_place import new_site
from benchmarks.service import report_time, start_arena
from bots.sandbox import runner
from tests.support.servers import until
from tests.support.site import HttpClient, Site, fetch
from tests.support.uploading import STARTER, upload

MOVE_TARGET, ARENA_TARGET, CHECK_SECONDS = 2, 4, 5
LOOPS = 2
GREEDY = f"""{STARTER}
import time

answer = choose

def choose(observation):
    until = time.monotonic() + (0.95 if observation["bank_ms"] > 2000 or CHECKED else 0.09)
    while time.monotonic() < until:
        sum(range(5000))
    return answer(observation)
"""
"""It thinks for less on the ladder's short clock. So that setting up is quick, only one is slow to check."""
_numbers = count()


def check_milliseconds(author: HttpClient) -> float:
    name, started = f"bot{next(_numbers)}", time.perf_counter()
    assert upload(author, "bots/", f"{STARTER}# {name}\n", name=name, on_ladder="false")["check"]["passed"]
    return 1000 * (time.perf_counter() - started)


def arena_milliseconds(author: HttpClient) -> float:
    path = start_arena(author, ["bot0", "bot1", "bot2"], sittings=3)
    until(lambda: author.get(path)["ended_at"], 600, "the small arena", every=0.2)
    started, ended = (datetime.fromisoformat(author.get(path)[name]) for name in ("started_at", "ended_at"))
    return 1000 * (ended - started).total_seconds()


def measure(site: Site, author: HttpClient, name: str, moves: int) -> tuple[float, float, float]:
    """Return the mean move, the slowest check and the mean arena."""
    move = move_milliseconds(site.sign_up(name), moves)
    checks, arenas = zip(
        *[(check_milliseconds(author), arena_milliseconds(author)) for _ in range(3)], strict=True
    )
    print(
        f"{name}: a move {move:.1f} ms; checks {_listed(checks)} ms; arenas {_listed(arenas)} ms", flush=True
    )
    return move, max(checks), mean(arenas)


def _listed(times: tuple[float, ...]) -> str:
    return ", ".join(f"{each:.0f}" for each in times)


@contextmanager
def greedy_account(site: Site) -> Iterator[None]:
    greedy, done, sheet = site.sign_up("greedy"), Event(), totals(20)
    handles = [f"greedy{number}" for number in range(9)]
    for name in handles:
        upload(greedy, "bots/", f"{GREEDY}CHECKED = False  # {name}\n", name=name)
    upload(greedy, "bots/", f"{GREEDY}CHECKED = True\n", name="slow", on_ladder="false")
    arenas = [start_arena(greedy, handles, sittings=3, think_ms=1000) for _ in range(4)]
    night = greedy.post("tournaments/", {"name": "Long", "kind": "paper"})["id"]
    headers = {"Authorization": f"Bearer {greedy.token}", "Content-Type": "text/csv"}
    preview = f"{site.url}/api/v1/tournaments/{night}/results/?dry_run=true"
    requests: dict[str, Callable[[], int]] = {
        "checks": lambda: greedy.send("POST", "bots/slow/checks/", {})[0],
        "previews": lambda: fetch(preview, "POST", sheet, headers)[0],
    }
    statuses: dict[str, list[int]] = {name: [] for name in requests}

    def loop(name: str) -> None:
        while not done.is_set():
            with suppress(OSError):
                statuses[name].append(requests[name]())

    for name in [*requests] * LOOPS:
        Thread(target=loop, args=[name], daemon=True).start()
    try:
        time.sleep(3)
        yield
        until(lambda: all(statuses.values()), 120, "the greedy account's first answers")
    finally:
        done.set()
    assert not any(greedy.get(path)["ended_at"] for path in arenas)
    assert all(max(each) < 300 for each in statuses.values()), statuses
    print(
        f"The greedy account had {len(statuses['checks'])} checks and {len(statuses['previews'])} previews."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=60)
    moves = parser.parse_args().moves
    settings.configure()  # Django encodes the uploads.
    runner.build()
    with new_site() as (site, _):
        author = site.sign_up("author")
        for _ in range(3):
            check_milliseconds(author)
        arena_milliseconds(author)  # Start the processes, so that the baseline does not pay for that.
        alone = measure(site, author, "alone", moves)
        with greedy_account(site):
            beside = measure(site, author, "beside", moves)
    report_time("A person's move", beside[0], alone[0], MOVE_TARGET)
    verdict = "met" if beside[1] < 1000 * CHECK_SECONDS else "NOT met"
    print(
        f"The slowest check: {beside[1]:.0f} ms against {alone[1]:.0f} (target {CHECK_SECONDS} s, {verdict})"
    )
    report_time("A small arena", beside[2], alone[2], ARENA_TARGET)


if __name__ == "__main__":
    main()
