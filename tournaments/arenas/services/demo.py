"""A sample arena for a new installation to play."""

from django.db import transaction

from bots.services.bots import house_player
from games.rules.ruleset import resolve
from games.services.locks import hold_lock
from tournaments.models import Entry, Season, Tournament
from tournaments.services import lifecycle

NAME = "Sample arena"
FIELD = ("house-random", "house-heuristic", "house-search")
SITTINGS = 24


@transaction.atomic
def add_sample_arena() -> None:
    """Enter and start it, unless it is there already. Nobody owns it, so only admins direct it."""
    hold_lock("demo")
    if Tournament.objects.filter(name=NAME, created_by=None).exists():
        return
    tournament = Tournament.objects.create(
        name=NAME,
        kind=Tournament.Kind.ARENA,
        season=Season.objects.create(name="Sample season"),
        options=resolve({"rounds": 3}).document,  # Short, so that the first results come at once.
        planned_sittings=SITTINGS,
    )
    for handle in FIELD:
        Entry.objects.create(tournament=tournament, player=house_player(handle))
    lifecycle.begin(tournament)
