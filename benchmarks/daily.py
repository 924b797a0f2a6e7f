"""Finishing the daily deal and reading its standings with 10,000 results, beside 100, on PostgreSQL.

Models are imported late, since Django can be set up only once the database is running.
"""

import argparse
import time
from collections import Counter
from random import Random

from django.conf import settings
from django.db import connection
from django.utils import timezone

from benchmarks.service import django_on_postgres, report_time

FEW, READS = 100, 50


def add_results(count: int, rng: Random) -> None:
    """Store finished, listed attempts with their matches, as if so many people had played."""
    from bots.workshop.services.bots import house_player
    from games.accounts.models import Player
    from games.play.models.match import Match
    from games.play.services.matches import Terms, create_matches
    from tournaments.daily import deal
    from tournaments.daily.models import Attempt, ScoreCount
    from tournaments.daily.services.days import open_today

    day, bot = open_today(), house_player(deal.OPPONENT)
    players = Player.objects.bulk_create(Player(name=f"Player {number}") for number in range(count))
    terms = Terms(deal.RULES, sealed_until=day.ends_at)
    matches = create_matches(terms, [[player, bot, bot] for player in players], seeds=[day.seed] * count)
    Match.objects.filter(status="waiting").update(status="finished", ended_at=timezone.now())
    Attempt.objects.bulk_create(
        Attempt(
            day=day,
            player=player,
            match=match,
            status="finished",
            score=round(rng.gauss(0, 3)),
            ranked=True,
            listed=True,
        )
        for player, match in zip(players, matches, strict=True)
    )
    for score, total in Counter(day.attempts.values_list("score", flat=True)).items():
        ScoreCount.objects.update_or_create(day=day, score=score, defaults={"players": total})
    connection.cursor().execute("VACUUM ANALYZE")


def measure(players: int) -> dict[str, float]:
    """Return the fastest of several tries in milliseconds, since other work disturbs that one least."""
    from tests.support import api, workers

    finishing, reading = [], []
    for _ in range(players):
        player = api.account(f"player-{time.monotonic_ns()}")
        today = player.post("daily/")
        route = f"matches/{today['match']}/observation/"
        started = time.perf_counter()
        while (seen := player.get(route))["status"] == "playing":
            if not seen["decision"]:
                workers.run_queued()
                continue
            started = time.perf_counter()  # What is timed begins with the player's last move.
            player.move(seen)
        assert player.get("daily/")["status"] == "finished"
        finishing.append(time.perf_counter() - started)
    for _ in range(READS):
        started = time.perf_counter()
        rows = player.get(f"daily/{today['date']}/standings/")["results"]
        reading.append(time.perf_counter() - started)
        assert len(rows) == FEW
    return {"Finishing the deal": 1000 * min(finishing), "Reading the standings": 1000 * min(reading)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--results", type=int, default=10_000)
    parser.add_argument("--players", type=int, default=10, help="how many play the deal through at each size")
    arguments, rng = parser.parse_args(), Random(0)
    with django_on_postgres():
        settings.MAKE_REVIEWS, settings.ALLOWED_HOSTS = False, ["testserver"]
        add_results(FEW, rng)
        baseline = measure(arguments.players)
        add_results(arguments.results - FEW, rng)
        for name, milliseconds in measure(arguments.players).items():
            report_time(name, milliseconds, baseline[name], target=2)
