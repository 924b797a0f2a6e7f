"""POST moves/ beside a bare view on the same server, with and without long polls waiting."""

import asyncio
import time
from collections.abc import Iterator
from random import Random
from typing import Any

import aiohttp
import psycopg

from benchmarks.service import processor_seconds, report, running_service
from games.rules.game import Game
from games.rules.ruleset import resolve
from tests.support.site import Site

TABLES = 4
POLLS = 300
SECONDS = 8
RULES = {"rounds": 9}
HANDLES = ["north", "east", "west"]

Post = tuple[str, int, dict[str, Any]]


def planned_moves(matches: list[tuple[str, str]]) -> Iterator[Post]:
    """Work the moves out from the stored seeds, so that the server does nothing but take moves."""
    for match, seed in matches:
        game, rng = Game.from_seed(resolve(RULES), seed), Random(1)
        while decision := game.decision:
            choice = rng.sample(decision.options, decision.min)
            yield match, decision.seat, {"version": game.version, "choice": choice}
            game.apply(decision.seat, choice)


async def posts_a_second(
    site: Site, url: str, tables: list[Iterator[Post]], tokens: list[str], poll_url: str = ""
) -> float:
    headers, done = [{"Authorization": f"Bearer {token}"} for token in tokens], 0

    async def poll(session: aiohttp.ClientSession, number: int) -> None:
        async with session.get(poll_url, headers=headers[number % 3]) as response:
            response.raise_for_status()

    async def post(session: aiohttp.ClientSession, moves: Iterator[Post], until: float) -> None:
        nonlocal done
        while time.monotonic() < until:
            match, seat, body = next(moves)
            async with session.post(url.format(match), json=body, headers=headers[seat]) as response:
                response.raise_for_status()
                await response.read()
            done += 1

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        polls = [asyncio.create_task(poll(session, number)) for number in range(POLLS if poll_url else 0)]
        await asyncio.sleep(5 if polls else 0)
        spent, started = processor_seconds(site.web), time.monotonic()
        await asyncio.gather(*(post(session, moves, started + SECONDS) for moves in tables))
        rate = done / (time.monotonic() - started)
        each = (processor_seconds(site.web) - spent) / done
        print(f"The web's processor time: {1000 * each:.1f} ms a request")
        if any(each.done() for each in polls):
            raise RuntimeError("A long poll did not last.")
        for each in polls:
            each.cancel()
    return rate


def main() -> None:
    with running_service(workers=0, DJANGO_SETTINGS_MODULE="benchmarks.bare.settings") as site:
        people = [site.add_admin(handle) for handle in HANDLES]
        for _ in range(TABLES * 24):
            match = people[0].post("matches/", {"seats": HANDLES, "rules": RULES})["id"]
            for person in people[1:]:
                person.post(f"matches/{match}/join/")
        with psycopg.connect(site.environment["DATABASE_URL"]) as database:
            (idle, _), *matches = database.execute("SELECT id::text, seed FROM games_match").fetchall()
        tokens, api = [person.token for person in people], f"{site.url}/api/v1/matches"

        def tables(half: int) -> list[Iterator[Post]]:
            """Each run has matches of its own, since a move costs more in a later round."""
            return [iter(list(planned_moves(matches[half::2][table::TABLES]))) for table in range(TABLES)]

        bare = asyncio.run(posts_a_second(site, site.url + "/bare/{}/", tables(0), tokens))
        runs = {"": "", f" with {POLLS} polls waiting": f"{api}/{idle}/observation/?after=1&wait=30"}
        for half, (how, poll_url) in enumerate(runs.items()):
            rate = asyncio.run(posts_a_second(site, api + "/{}/moves/", tables(half), tokens, poll_url))
            report(f"POST moves/{how}", rate, bare, "a second", 0.6 if poll_url else 0.5)


if __name__ == "__main__":
    main()
