"""What it costs when a crowd watches a club night of 30.

`move` times a player's move beside 1,000 viewers, half of them signed in, against the same with nobody
watching. `signed-in` takes the web server's processor time for 100 signed-in members, against 100 strangers.
By default both are run.
"""

import asyncio
import gzip
import multiprocessing
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from statistics import fmean, median, quantiles
from typing import Any

import aiohttp

from benchmarks.service import processor_seconds, report_time, running_service
from games.web.revisions import LIFE_SECONDS
from tests.support.site import HttpClient, Site

VIEWERS, REFRESH_SECONDS, WHOLE_PAGE_SECONDS = 1000, 5, 120
PLAYERS = 30
MEMBERS = 100
STRANGER = f"csrftoken={'a' * 32}"
SECONDS = 15
RESULT_EVERY = 3
"""Seconds between the night's results, each of which changes the page."""
HANDLES = ["north", "east", "west"]


@dataclass
class Viewer:
    """A browser that polls as live.js does."""

    cookie: str
    whole_at: float = 0
    kept: dict[str, tuple[str, set[str]]] = field(default_factory=dict)
    """By address, the last reply's ETag and the facts that it named."""

    async def poll(self, session: aiohttp.ClientSession, url: str) -> int:
        _, rests_on = self.kept.get(url, ("", set()))
        if rests_on and time.monotonic() - self.whole_at < WHOLE_PAGE_SECONDS:
            status = await self._get(session, f"{url}?shared=")
            if rests_on <= self.kept[f"{url}?shared="][1]:
                return status
        self.whole_at = time.monotonic()
        return await self._get(session, url)

    async def _get(self, session: aiohttp.ClientSession, url: str) -> int:
        headers = {"Cookie": self.cookie, "If-None-Match": self.kept.get(url, ("",))[0]}
        async with session.get(url, headers=headers, raise_for_status=True) as response:
            body = await response.read()
        if response.status == 200:
            # A stranger's page names no facts, and unpacking a thousand would slow the moves beside them.
            text = "" if self.cookie == STRANGER else gzip.decompress(body).decode()
            facts = " ".join(re.findall('data-(?:rests-on|facts)="([^"]*)"', text))
            self.kept[url] = response.headers["ETag"], set(facts.split())
        return response.status


async def watch(url: str, seconds: float, viewers: list[Viewer]) -> Counter[int]:
    """Have the viewers poll, and count the polls by their last status."""
    statuses: Counter[int] = Counter()
    until = time.monotonic() + seconds

    async def follow(session: aiohttp.ClientSession, viewer: Viewer, delay: float) -> None:
        await asyncio.sleep(delay)
        while time.monotonic() < until:
            statuses[await viewer.poll(session, url)] += 1
            await asyncio.sleep(min(REFRESH_SECONDS, max(0, until - time.monotonic())))

    connector = aiohttp.TCPConnector(limit=0)
    jar, gap = aiohttp.DummyCookieJar(), REFRESH_SECONDS / len(viewers)
    async with aiohttp.ClientSession(connector=connector, cookie_jar=jar, auto_decompress=False) as session:
        await asyncio.gather(*(follow(session, each, n * gap) for n, each in enumerate(viewers)))
    return statuses


def crowd(url: str, seconds: float, viewers: list[Viewer]) -> Counter[int]:
    return asyncio.run(watch(url, seconds, viewers))


def strangers(count: int) -> list[Viewer]:
    return [Viewer(STRANGER) for _ in range(count)]


def signed_in_members(site: Site, director: HttpClient, night: str, count: int) -> list[Viewer]:
    """Fill the night's club up to `count` members, and open each one's private link in a browser."""
    club = f"clubs/{director.get(night)['club']}/"
    members = director.list(f"{club}members/")
    for number in range(len(members), count):
        members.append(director.post(f"{club}members/", {"name": f"Sample member {number}"}))
    links = [director.post(f"{club}members/{each['number']}/link/")["url"] for each in members]
    return [Viewer(site.submit_form(link, {})) for link in links]


def open_the_page(url: str, viewers: list[Viewer]) -> None:
    """Have the viewers open the page, and spread their next whole fetches as if they had come at any time."""
    crowd(url, 2 * REFRESH_SECONDS, viewers)
    for number, viewer in enumerate(viewers):
        viewer.whole_at = time.monotonic() - WHOLE_PAGE_SECONDS * number / len(viewers)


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
    url, members = f"{site.url}/{path}", signed_in_members(site, director, path, VIEWERS // 2)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as others:
        others.submit(report_results, director, path, tables[:5])
        alone = list(move_times(people))
        open_the_page(url, members)
        viewers = list(chain.from_iterable(zip(members, strangers(VIEWERS // 2), strict=True)))
        watching = others.submit(crowd, url, 2 * SECONDS + REFRESH_SECONDS + 2, viewers)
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


def cost_of_a_poll(site: Site, url: str, seconds: float, viewers: list[Viewer]) -> float:
    """Return the web server's milliseconds of processor time for each poll."""
    before = processor_seconds(site.web)
    statuses = crowd(url, seconds, viewers)
    return 1000 * (processor_seconds(site.web) - before) / statuses.total()


def measure_signed_in(site: Site, director: HttpClient) -> None:
    path, tables = seat_a_night(director)
    url = f"{site.url}/{path}"
    members = signed_in_members(site, director, path, MEMBERS)
    unchanging, changing = [], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        for viewers, reported in ((members, tables[:5]), (strangers(MEMBERS), tables[5:])):
            open_the_page(url, viewers)
            reporting = other.submit(report_results, director, path, reported)
            changing.append(cost_of_a_poll(site, url, SECONDS, viewers))
            reporting.result()
            crowd(url, REFRESH_SECONDS, viewers)
            unchanging.append(cost_of_a_poll(site, url, LIFE_SECONDS, viewers))
    for when, (signed_in, baseline) in {"between results": unchanging, "as results come": changing}.items():
        report_time(f"A poll by one of {MEMBERS} signed-in viewers, {when}", signed_in, baseline, 2)


if __name__ == "__main__":
    parts = {"move": measure_move, "signed-in": measure_signed_in}
    with running_service(workers=1) as running:
        admin = running.add_admin()
        for part in sys.argv[1:] or parts:
            parts[part](running, admin)
