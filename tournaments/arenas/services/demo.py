"""A sample arena for a new installation to play."""

from django.db import transaction

from bots.workshop.services.bots import house_player
from games.play.services.locks import hold_lock
from games.rules.ruleset import resolve
from tournaments.events.models.entry import Entry
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle

NAME = "Sample arena"
FIELD = ("house-random", "house-heuristic", "house-search")
SITTINGS = 24


@transaction.atomic
def add_sample_arena() -> None:
    """Make and start the sample arena, unless it exists. Nobody owns it, so only admins direct it."""
    hold_lock("demo")
    if Tournament.objects.filter(name=NAME, created_by=None).exists():
        return
    tournament = Tournament.objects.create(
        name=NAME,
        kind=Tournament.Kind.ARENA,
        season=Season.objects.create(name="Sample season"),
        # The matches are short, so that the first results come at once.
        options=resolve({"rounds": 3}).document,
        planned_sittings=SITTINGS,
    )
    for handle in FIELD:
        Entry.objects.create(tournament=tournament, player=house_player(handle))
    lifecycle.begin(tournament)
