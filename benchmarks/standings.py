"""Reading standings over a million rounds, beside the same over ten thousand, on PostgreSQL.

Models are imported late, since Django can be set up only once the database is running.
"""

import time
from random import Random

from django.db import connection, transaction
from django.test import Client

from benchmarks.service import django_on_postgres
from tournaments.standings.ranking.sums import Line

BOTS, ROUNDS, READS = 30, 9, 200
TABLES = BOTS // 3
SITTINGS_IN_A_NIGHT = 12
LINES_AT_A_TIME = 3000
CONSTANTS = {
    "rounds": ROUNDS,
    "match_number": 1,
    "fault_points": 0,
    "version": 0,
    "revision": 1,
    "current": True,
    "reason": "",
    "created_at": "now",
}
COLUMNS = ", ".join(["entry_id", "sitting_id", "table_id", "points", *CONSTANTS])


def add_arena(season: object, sittings: int, rng: Random) -> int:
    """Results go straight into the database, and into the tallies as the workers would put them."""
    from games.accounts.models import Player
    from games.rules.ruleset import resolve
    from tournaments.events.models.entry import Entry
    from tournaments.events.models.result import Result
    from tournaments.events.models.sitting import Sitting, Table
    from tournaments.events.models.tournament import Tournament
    from tournaments.standings.services import tallies

    tournament = Tournament.objects.create(
        name="Speed", kind="arena", status="running", options=resolve().document, season=season
    )
    field = Player.objects.filter(kind="bot") | Player.objects.with_handle("house-heuristic")
    entries = Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in field)
    made = Sitting.objects.bulk_create(Sitting(tournament=tournament, number=n + 1) for n in range(sittings))
    tables = Table.objects.bulk_create(
        Table(sitting=each, number=n + 1) for each in made for n in range(TABLES)
    )
    seated = (entry for _ in made for entry in rng.sample(entries, BOTS))
    lines = []
    with connection.cursor().copy(f"COPY {Result._meta.db_table} ({COLUMNS}) FROM STDIN") as copy:
        for table, entry in zip((table for table in tables for _ in range(3)), seated, strict=True):
            line = Line(entry.player_id, 0, table.sitting_id, table.pk, rng.randint(-12, 12), ROUNDS)
            copy.write_row((entry.pk, line.sitting, line.table, line.points, *CONSTANTS.values()))
            lines.append(line)
    for start in range(0, len(lines), LINES_AT_A_TIME):
        batch = lines[start : start + LINES_AT_A_TIME]
        with transaction.atomic():
            tallies.count(tournament, batch)
    return tournament.pk


def fill(rounds: int, rng: Random) -> dict[str, str]:
    """One tournament of so many rounds, and a season of as many again in short tournaments."""
    from tournaments.events.models.season import Season

    sittings, season = -(-rounds // (ROUNDS * TABLES)), Season.objects.create(name="Speed")
    tournament = add_arena(None, sittings, rng)
    for _ in range(-(-sittings // SITTINGS_IN_A_NIGHT)):
        add_arena(season, SITTINGS_IN_A_NIGHT, rng)
    connection.cursor().execute("VACUUM ANALYZE")
    return {
        "Tournament": f"tournaments/{tournament}/standings/",
        "Season": f"seasons/{season.pk}/standings/",
    }


def milliseconds(route: str) -> float:
    """Return the fastest of many requests through Django, since other work disturbs that one least."""
    client, times = Client(headers={"Host": "127.0.0.1"}), []
    for _ in range(READS):
        started = time.perf_counter()
        reply = client.get(f"/api/v1/{route}")
        times.append(time.perf_counter() - started)
        assert len(reply.json()["results"]) == BOTS
    return 1000 * min(times)


def measure() -> None:
    from bots.workshop.services.bots import register
    from games.accounts.services.accounts import create_account

    owner, rng = create_account("owner", None, admin=True), Random(0)
    for number in range(1, BOTS):
        register(f"bot-{number}", by=owner)
    small = {name: milliseconds(route) for name, route in fill(10_000, rng).items()}
    for name, route in fill(1_000_000, rng).items():
        large = milliseconds(route)
        verdict = "met" if large <= 2 * small[name] else "NOT met"
        print(
            f"{name}: {large:.1f} ms at a million rounds against {small[name]:.1f} at ten thousand; "
            f"{large / small[name]:.2f}× (target at most 2×, {verdict})"
        )


if __name__ == "__main__":
    with django_on_postgres():
        measure()
