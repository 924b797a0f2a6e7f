"""Rendering the home page just after a new result, with 1,000 rated bots beside 10, on PostgreSQL.

Models are imported late, since Django can be set up only once the database is running.
"""

import time
from random import Random
from statistics import median
from typing import Any

from django.db import connection, transaction
from django.test import Client

from benchmarks.service import django_on_postgres, report_time
from tournaments.standings.ranking.sums import Line

SITTINGS, ROUNDS, READS = 12, 9, 40


def add_bots(owner: Any, numbers: range) -> None:
    from bots.workshop.models.bot import Bot
    from games.accounts.models import Player

    players = (Player(kind="bot", handle=f"bot-{n}", name=f"bot-{n}", owner=owner) for n in numbers)
    Bot.objects.bulk_create(Bot(player=player) for player in Player.objects.bulk_create(players))


def rate(players: list[int], rng: Random) -> None:
    """Add one sitting's results to the ladder's tallies, as the workers would."""
    from games.rules.ruleset import resolve
    from tournaments.events.models.tournament import Tournament
    from tournaments.standings.services import tallies

    lines = [Line(player, 1, 1, n // 3, rng.randint(-3, 3), ROUNDS) for n, player in enumerate(players)]
    with transaction.atomic():
        tallies.rate(Tournament(kind="arena", options=resolve().document), lines)


def milliseconds(rng: Random) -> float:
    from games.accounts.models import Player
    from tournaments.events.scales import DEFAULT_SCALE
    from tournaments.ladder import services as ladders

    field = [
        each.pk for each in Player.objects.filter(kind="bot") | Player.objects.with_handle("house-heuristic")
    ]
    for _ in range(SITTINGS):
        rate(rng.sample(field, len(field) // 3 * 3), rng)
    connection.cursor().execute("VACUUM ANALYZE")
    ladders.take_due()
    started = time.perf_counter()
    ladders.refit(DEFAULT_SCALE)
    print(f"A worker fits {len(field) - 1:,} bots in {time.perf_counter() - started:.2f} s")
    client, times = Client(headers={"Host": "127.0.0.1"}), []
    for _ in range(READS):
        rate(rng.sample(field, 3), rng)
        if len(field) < 100:
            ladders.refit(DEFAULT_SCALE)  # Or the small ladder would be fitted afresh, and seem slower.
        started = time.perf_counter()
        page = client.get("/")
        times.append(time.perf_counter() - started)
        assert b"bot-" in page.content
    return 1000 * median(times)


if __name__ == "__main__":
    with django_on_postgres():
        from games.accounts.services.accounts import create_account

        author, dice = create_account("author", None), Random(0)
        add_bots(author, range(10))
        few = milliseconds(dice)
        add_bots(author, range(10, 1000))
        report_time("The home page with 1,000 rated bots", milliseconds(dice), few, 2)
