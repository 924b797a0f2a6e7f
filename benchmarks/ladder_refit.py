"""The processor time of a refit, a worker's whole visit and pruning, on ladders of several sizes.

Each version has as many trios as a place and its further matches take. The baseline is reading the trios.
The database is PostgreSQL, whose own time is not counted.
Models are imported late, since Django can be set up only once the database is running.
"""

import argparse
import time
from collections.abc import Callable
from random import Random
from typing import Any

from django.db import connection
from django.test import override_settings
from django.utils import timezone

from benchmarks.home_page import ROUNDS, add_bots
from benchmarks.service import django_on_postgres

TRIOS_EACH = 7


def add_trios(versions: list[tuple[int, int]], anchor: tuple[int, int], rng: Random) -> None:
    from tournaments.ladder.models import Trio

    def lineup_for(who: tuple[int, int]) -> list[tuple[int, int]]:
        others = [each for each in rng.sample(versions, 3) if each != who]
        return [who, others[0], rng.choice([others[1], anchor])]

    Trio.objects.bulk_create(
        Trio(
            preset="standard",
            lineup=lineup_for(who),
            duplicate=True,
            rounds=ROUNDS,
            scores=[[rng.randint(-9, 9), 0, 1] for _ in range(3)],
            ended_at=timezone.now() - 2 * Trio.SET_ASIDE_COUNTS_FOR,
        )
        for who in versions
        for _ in range(TRIOS_EACH)
    )


def seconds(work: Callable[[], Any]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(owner: Any, bots: int, versions: int, rng: Random) -> None:
    from bots.workshop.models.bot import Bot
    from bots.workshop.services.bots import house_player
    from tournaments.ladder.models import Ladder, Rating, Trio
    from tournaments.ladder.services import pruning, ratings, running

    uploads = Bot.objects.exclude(current=None)
    add_bots(owner, range(uploads.count(), bots))
    Trio.objects.all().delete()
    Rating.objects.all().delete()
    anchor = (house_player("house-heuristic").pk, 0)
    field = [(pk, number) for pk in uploads.values_list("pk", flat=True) for number in range(1, versions + 1)]
    add_trios(field, anchor, rng)
    ratings.refit("standard")
    Rating.objects.update(placed_at=timezone.now())
    connection.cursor().execute("VACUUM ANALYZE")
    reading = seconds(lambda: list(Trio.objects.all()))
    add_trios(field[:3], anchor, rng)
    refit = seconds(lambda: ratings.refit("standard"))
    add_trios(field[:3], anchor, rng)
    Ladder.objects.all().delete()
    visit = seconds(lambda: running.attend("standard"))
    pruned = seconds(lambda: pruning.prune("standard"))
    with connection.cursor() as cursor:
        tables = [each._meta.db_table for each in (Trio, Rating)]
        cursor.execute(f"VACUUM FULL {', '.join(tables)}")
        cursor.execute("SELECT pg_total_relation_size(%s) + pg_total_relation_size(%s)", tables)
        stored = cursor.fetchone()[0] / len(field)
    print(
        f"{bots:,} bots, {len(field):,} versions: a refit takes {refit:.2f} s, a visit {visit:.2f} s and "
        f"pruning {pruned:.2f} s, beside {reading:.2f} s to read the trios.\n"
        f"  Scores take {stored:,.0f} bytes a version."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, nargs="+", default=[200, 1000, 5000])
    parser.add_argument("--versions", type=int, default=1, help="How many each bot has.")
    size = parser.parse_args()
    with django_on_postgres(), override_settings(PLAY_LADDER=True):
        from games.accounts.services.accounts import create_account

        author = create_account("author", None)
        for bots in sorted(size.bots):
            measure(author, bots, size.versions, Random(0))


if __name__ == "__main__":
    main()
