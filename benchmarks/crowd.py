"""What it costs when a crowd watches a club night of 30.

`move` times a player's move beside 1,000 strangers, against the same with nobody watching. `signed-in` takes
the web server's processor time for 100 signed-in members, against 100 strangers. By default both are run.
"""

import asyncio
import multiprocessing
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import fmean, median, quantiles
from typing import Any

import aiohttp

from benchmarks.service import processor_seconds, report_time, running_service
from tests.support.site import HttpClient, Site

VIEWERS, REFRESH_SECONDS = 1000, 5
PLAYERS = 30
MEMBERS = 100
STRANGER = f"csrftoken={'a' * 32}"
SECONDS = 15
RESULT_EVERY = 3
"""Seconds between the night's results, each of which changes the page."""
HANDLES = ["north", "east", "west"]


async def watch(url: str, seconds: float, cookies: list[str]) -> Counter[int]:
    """Poll as the page's script does, once for each Cookie header, and count the replies by status."""
    statuses: Counter[int] = Counter()
    until = time.monotonic() + seconds

    async def viewer(session: aiohttp.ClientSession, cookie: str, delay: float) -> None:
        headers = {"Cookie": cookie}
        await asyncio.sleep(delay)
        while time.monotonic() < until:
            async with session.get(url, headers=headers) as response:
                await response.read()
            statuses[response.status] += 1
            headers["If-None-Match"] = response.headers.get("ETag", "")
            await asyncio.sleep(min(REFRESH_SECONDS, max(0, until - time.monotonic())))

    connector = aiohttp.TCPConnector(limit=0)
    jar, gap = aiohttp.DummyCookieJar(), REFRESH_SECONDS / len(cookies)
    async with aiohttp.ClientSession(connector=connector, cookie_jar=jar, auto_decompress=False) as session:
        await asyncio.gather(*(viewer(session, cookie, n * gap) for n, cookie in enumerate(cookies)))
    return statuses


def crowd(url: str, seconds: float, cookies: list[str]) -> Counter[int]:
    return asyncio.run(watch(url, seconds, cookies))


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
    """Yield the milliseconds for each move of a new match, made at uneven moments."""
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


def measure_move(site: Site, director: HttpClient) -> None:
    people = [site.sign_up(handle) for handle in HANDLES]
    path, tables = seat_a_night(director)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as others:
        others.submit(report_results, director, path, tables[:5])
        alone = list(move_times(people))
        watching = others.submit(
            crowd, f"{site.url}/{path}", 2 * SECONDS + REFRESH_SECONDS + 2, [STRANGER] * VIEWERS
        )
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


def sign_in_members(site: Site, director: HttpClient, club: int) -> list[str]:
    """Fill the club up, open each member's private link, and return their browsers' Cookie headers."""
    members = director.list(f"clubs/{club}/members/")
    for number in range(len(members), MEMBERS):
        members.append(director.post(f"clubs/{club}/members/", {"name": f"Sample member {number}"}))
    links = [director.post(f"clubs/{club}/members/{each['number']}/link/")["url"] for each in members]
    return [site.submit_form(link, {}) for link in links]


def cost_of_a_poll(site: Site, url: str, cookies: list[str]) -> float:
    """Return the web server's milliseconds of processor time for each request."""
    before = processor_seconds(site.web)
    statuses = crowd(url, SECONDS, cookies)
    assert set(statuses) <= {200, 304}, statuses
    return 1000 * (processor_seconds(site.web) - before) / statuses.total()


def measure_signed_in(site: Site, director: HttpClient) -> None:
    path, tables = seat_a_night(director)
    url, members = f"{site.url}/{path}", sign_in_members(site, director, director.get(path)["club"])
    unchanging, changing = [], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        for cookies, reported in ((members, tables[:5]), ([STRANGER] * MEMBERS, tables[5:])):
            reporting = other.submit(report_results, director, path, reported)
            changing.append(cost_of_a_poll(site, url, cookies))
            reporting.result()
            crowd(url, REFRESH_SECONDS, cookies)
            unchanging.append(cost_of_a_poll(site, url, cookies))
    for when, (signed_in, strangers) in {"between results": unchanging, "as results come": changing}.items():
        report_time(f"A poll by one of {MEMBERS} signed-in viewers, {when}", signed_in, strangers, 2)


if __name__ == "__main__":
    parts = {"move": measure_move, "signed-in": measure_signed_in}
    with running_service(workers=1) as running:
        admin = running.add_admin()
        for part in sys.argv[1:] or parts:
            parts[part](running, admin)
