"""Setting arenas up through the API, and tournaments' results straight in the database."""

from django.utils import timezone

from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.sitting import Sitting, Table
from tournaments.events.models.tournament import Tournament
from tournaments.standings.services import tallies

QUICK = {"rules": {"rounds": 3}, "sittings": 2}


def arena(director, *handles, start=True, **terms):
    """The path of a short arena among these bots."""
    made = director.post("tournaments/", {"name": "Arena", "kind": "arena", **QUICK, **terms}, expect=201)
    path = f"tournaments/{made['id']}/"
    for handle in handles:
        director.post(f"{path}entries/", {"player": handle}, expect=201)
    if start:
        director.post(f"{path}start/")
    return path


def id_of(path):
    return int(path.split("/")[1])


def matches_of(caller, path):
    return caller.list(f"matches/?tournament={id_of(path)}")


def rows(caller, path, query=""):
    """Standings by name, best first."""
    return {row["name"]: row for row in caller.list(f"{path}standings/{query}")}


def night(director, *sittings, penalties=(), **terms):
    """A paper tournament's path. A sitting is a list of tables, each {name: points}; a bare name has a bye.

    A penalty is (name, sitting number or None, points).
    """
    made = director.post("tournaments/", {"name": "Night", "kind": "paper", **terms}, expect=201)
    tournament = Tournament.objects.get(pk=made["id"])
    path = f"tournaments/{tournament.pk}/"
    director.post(f"{path}start/")

    def entry(name):
        return Entry.objects.get_or_create(tournament=tournament, player=person(name))[0]

    for number, tables in enumerate(sittings, start=1):
        sitting = Sitting.objects.create(tournament=tournament, number=number, published_at=timezone.now())
        for table_number, scores in enumerate(tables, start=1):
            if isinstance(scores, str):
                Result.objects.create(entry=entry(scores), sitting=sitting)
                continue
            table = Table.objects.create(sitting=sitting, number=table_number)
            for name, points in scores.items():
                Result.objects.create(
                    entry=entry(name), sitting=sitting, table=table, points=points, rounds=9
                )
    for name, number, points in penalties:
        sitting = tournament.sittings.filter(number=number or 0).first()
        Penalty.objects.create(entry=entry(name), sitting=sitting, points=points)
    tallies.refresh(tournament)
    return path


def person(name):
    return Player.objects.get_or_create(name=name)[0]
