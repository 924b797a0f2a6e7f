"""Rendering the home page just after a new result, with 1,000 rated bots beside 10, on PostgreSQL.

Models are imported late, since Django can be set up only once the database is running.
"""

import time
from random import Random
from statistics import median
from typing import Any

from django.db import connection
from django.test import Client
from django.utils import timezone

from benchmarks.service import django_on_postgres, report_time

SITTINGS, ROUNDS, READS = 12, 27, 40


def add_bots(owner: Any, numbers: range) -> None:
    from bots.workshop.models.bot import Bot, Version
    from bots.workshop.models.log import Check
    from games.accounts.models import Player
    from games.rules.decisions import DECISION_TYPES

    players = (Player(kind="bot", handle=f"bot-{n}", name=f"bot-{n}", owner=owner) for n in numbers)
    bots = Bot.objects.bulk_create(Bot(player=player) for player in Player.objects.bulk_create(players))
    versions = Version.objects.bulk_create(Version(bot=bot, number=1, kind="upload") for bot in bots)
    Check.objects.bulk_create(
        Check(version=each, passed=True, answered=" ".join(DECISION_TYPES)) for each in versions
    )
    Bot.objects.bulk_update([Bot(pk=each.bot_id, current=each) for each in versions], ["current"])


def rate(players: list[tuple[int, int]], rng: Random) -> None:
    """Store the scores of a trio for each three of these versions, as the workers would."""
    from tournaments.ladder.models import Trio

    Trio.objects.bulk_create(
        Trio(
            preset="standard",
            lineup=players[first : first + 3],
            duplicate=True,
            rounds=ROUNDS,
            scores=[[rng.randint(-3, 3), 0, 1] for _ in range(3)],
            ended_at=timezone.now(),
        )
        for first in range(0, len(players) - 2, 3)
    )


def milliseconds(rng: Random) -> float:
    from bots.workshop.services.bots import house_player
    from games.accounts.models import Player
    from games.web import revisions
    from tournaments.ladder.services import ratings

    field = [(each.pk, 1) for each in Player.objects.filter(kind="bot")]
    field.append((house_player("house-heuristic").pk, 0))
    for _ in range(SITTINGS):
        rate(rng.sample(field, len(field)), rng)
    connection.cursor().execute("VACUUM ANALYZE")
    started = time.perf_counter()
    ratings.refit("standard")
    print(f"A worker fits {len(field) - 1:,} bots in {time.perf_counter() - started:.2f} s")
    client, times = Client(headers={"Host": "127.0.0.1"}), []
    for _ in range(READS):
        revisions.raise_on_commit(revisions.LISTS)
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
