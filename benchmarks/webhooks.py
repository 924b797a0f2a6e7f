"""Thirty tables of webhook bots on one worker: bots that take 50 ms, and bots that answer at once."""

import asyncio
import json
import sys
import time
from itertools import cycle

import aiohttp

from benchmarks.service import processor_seconds, report, running_service
from tests.support.servers import free_port, listening, until
from tests.support.site import ROOT, Site, fetch

TABLES = 30
SECONDS = 10


def decisions_a_second(bot_url: str, site: Site) -> float:
    def count() -> int:
        return int(fetch(f"{bot_url}/count")[2])

    idle = count()
    until(lambda: count() > idle + 50 * TABLES)
    spent, started, before = processor_seconds(*site.workers), time.monotonic(), count()
    time.sleep(SECONDS)
    made, seconds = count() - before, time.monotonic() - started
    each = (processor_seconds(*site.workers) - spent) / made
    print(f"The worker's processor time: {1000 * each:.2f} ms a decision")
    return made / seconds


async def bare_calls_a_second(url: str, bodies: list[bytes]) -> float:
    calls, until_time = 0, time.monotonic() + SECONDS

    async def post_again_and_again(session: aiohttp.ClientSession) -> None:
        nonlocal calls
        for body in cycle(bodies):
            async with session.post(url, data=body) as response:
                await response.read()
            calls += 1
            if time.monotonic() > until_time:
                return

    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(post_again_and_again(session) for _ in range(TABLES)))
    return calls / SECONDS


def main() -> None:
    with running_service(workers=1) as site:
        port = free_port()
        bot_url, admin = f"http://127.0.0.1:{port}", site.add_admin()
        site.spawn(sys.executable, ROOT / "benchmarks" / "slow_bot.py", str(port))
        until(lambda: listening(port))
        rates = {}
        for delay in (50, 0):
            seats = [f"bot-{delay}-{seat}" for seat in range(3)]
            for name in seats:
                admin.post("bots/", {"name": name, "url": f"{bot_url}/{delay}", "max_matches": TABLES})
            matches = [
                admin.post("matches/", {"seats": seats, "rules": {"rounds": 99}}) for _ in range(TABLES)
            ]
            rates[delay] = decisions_a_second(bot_url, site)
            for match in matches:
                admin.post(f"matches/{match['id']}/leave/")
        bodies = [body.encode() for body in json.loads(fetch(f"{bot_url}/sample")[2])]
        bare = {delay: asyncio.run(bare_calls_a_second(f"{bot_url}/{delay}", bodies)) for delay in rates}
    report("30 tables of 50 ms bots", rates[50], TABLES / 0.05, "decisions a second", 0.9)
    print(f"A bare aiohttp loop makes {bare[50]:,.0f} such calls a second.")
    report("Instant bots", rates[0], bare[0], "decisions a second", 0.2)


if __name__ == "__main__":
    main()
