"""A player's move while 1,000 strangers watch a club night of 30, beside the same with nobody watching."""

import asyncio
import multiprocessing
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import fmean, median, quantiles
from typing import Any

import aiohttp

from benchmarks.service import report_time, running_service
from tests.support.site import HttpClient, Site

VIEWERS, REFRESH_SECONDS = 1000, 5
PLAYERS = 30
SECONDS = 15
RESULT_EVERY = 3
"""Seconds between the night's results, each of which changes the page."""
HANDLES = ["north", "east", "west"]


async def watch(url: str, seconds: float) -> Counter[int]:
    """As the page's script does: every few seconds, with the ETag that it has."""
    statuses: Counter[int] = Counter()
    until = time.monotonic() + seconds

    async def viewer(session: aiohttp.ClientSession, delay: float) -> None:
        headers = {"Cookie": f"csrftoken={'a' * 32}"}
        await asyncio.sleep(delay)
        while time.monotonic() < until:
            async with session.get(url, headers=headers) as response:
                await response.read()
            statuses[response.status] += 1
            headers["If-None-Match"] = response.headers.get("ETag", "")
            await asyncio.sleep(min(REFRESH_SECONDS, max(0, until - time.monotonic())))

    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(connector=connector, auto_decompress=False) as session:
        await asyncio.gather(*(viewer(session, REFRESH_SECONDS * n / VIEWERS) for n in range(VIEWERS)))
    return statuses


def crowd(url: str, seconds: float) -> Counter[int]:
    return asyncio.run(watch(url, seconds))


def seat_a_night(director: HttpClient) -> tuple[str, list[dict[str, Any]]]:
    club = director.post("clubs/", {"name": "Sample club", "is_public": True})["id"]
    terms = {"name": "Sample night", "kind": "paper", "club": club, "rules": {"rounds": 3}}
    path = f"tournaments/{director.post('tournaments/', terms)['id']}/"
    for number in range(PLAYERS):
        director.post(path + "entries/", {"name": f"Sample player {number}", "new": True})
    director.post(path + "sittings/")
    return path, director.post(path + "sittings/1/publish/")["tables"]


def report_results(director: HttpClient, path: str, tables: list[dict[str, Any]]) -> None:
    rounds = [{"tricks_won": tricks} for tricks in ([10, 2, 4], [3, 8, 5], [5, 3, 8])]
    for table in tables:
        director.put(f"{path}tables/{table['id']}/result/", {"revision": table["revision"], "rounds": rounds})
        time.sleep(RESULT_EVERY)


def move_times(people: list[HttpClient]) -> Iterator[float]:
    """Milliseconds for each move of a new match, at uneven moments. Any error stops the benchmark."""
    path, rng = (
        f"matches/{people[0].post('matches/', {'seats': HANDLES, 'rules': {'rounds': 99}})['id']}/",
        Random(0),
    )
    for person in people[1:]:
        person.post(path + "join/")
    seen, until = people[0].get(path + "observation/"), time.monotonic() + SECONDS
    while time.monotonic() < until:
        person = people[seen["to_move"]]
        seen = person.get(path + "observation/")
        time.sleep(rng.uniform(0, 0.05))
        started = time.perf_counter()
        seen = person.move(seen)
        yield 1000 * (time.perf_counter() - started)


def measure(site: Site) -> None:
    director, people = site.add_admin(), [site.sign_up(handle) for handle in HANDLES]
    path, tables = seat_a_night(director)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as others:
        others.submit(report_results, director, path, tables[:5])
        alone = list(move_times(people))
        watching = others.submit(crowd, f"{site.url}/{path}", 2 * SECONDS + REFRESH_SECONDS + 2)
        time.sleep(REFRESH_SECONDS + 1)
        unchanging = list(move_times(people))
        reporting = others.submit(report_results, director, path, tables[5:])
        watched = list(move_times(people))
        reporting.result()
        print(f"The viewers' replies, by status: {dict(watching.result())}")
    for name, figure in {
        "median": median,
        "mean": fmean,
        "95th percentile": lambda times: quantiles(times, n=20)[-1],
    }.items():
        report_time(f"A move with {VIEWERS:,} viewers, {name}", figure(watched), figure(alone), 2)
        print(f"  While no result comes in: {figure(unchanging):.1f} ms")


if __name__ == "__main__":
    with running_service(workers=1) as running:
        measure(running)
