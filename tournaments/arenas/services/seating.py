"""Seating an arena's field and making its matches. Callers hold the tournament's lock."""

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from django.utils import timezone

from bots.driving.services.matches import queue_matches
from bots.house.choosing import SPARES, STAND_IN
from bots.workshop.services.bots import house_player
from games.accounts.models import Player
from games.accounts.services.keys import Key
from games.play.models.match import Match
from games.rules.dealing import new_seed
from games.web.refusals import ConflictError
from tournaments.events.limits import MOST_ARENA_MATCHES
from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place, Sitting, Table, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import match_terms
from tournaments.seating.arena import ArenaSeating
from tournaments.seating.field import TABLE_SIZE

FILLERS = (STAND_IN, "house-random", *SPARES)
MATCHES_AHEAD = 600
"""Sittings are drawn as play goes, so that starting is quick and several arenas share the workers."""
_BATCH = 500

Lineup = Sequence[Entry | None]
"""A table's entries by seat. The stand-in takes a seat that is None, and plays outside the standings."""


def check_field(tournament: Tournament) -> None:
    """Withdraw retired bots, and refuse a field that is empty or would play too many matches."""
    retired = tournament.entries.filter(player__bot__retired_at__isnull=False, withdrawn_at=None)
    retired.update(withdrawn_at=timezone.now())
    field = _field(tournament)
    if not field:
        raise ConflictError("Nobody has entered. Enter a bot first.", code="empty_field")
    tables = math.ceil(len(field) / TABLE_SIZE)
    if tables * tournament.planned_sittings > MOST_ARENA_MATCHES:
        raise ConflictError(
            f"An arena plays at most {MOST_ARENA_MATCHES:,} matches. "
            f"For this field, lower sittings to {MOST_ARENA_MATCHES // tables:,}.",
            code="too_many_matches",
        )


def fill_tables(tournament: Tournament) -> None:
    """Enter house bots until the field fills whole tables."""
    empty_seats = -tournament.entries.filter(withdrawn_at=None).count() % TABLE_SIZE
    entered = set(tournament.entries.values_list("player__handle", flat=True))
    for handle in [handle for handle in FILLERS if handle not in entered][:empty_seats]:
        Entry.objects.create(tournament=tournament, player=house_player(handle), filler=True)


def draw_ahead(tournament: Tournament) -> None:
    """Draw more sittings once no more than half of MATCHES_AHEAD drawn matches are unfinished."""
    unfinished = tournament.matches_drawn - tournament.matches_ended
    if unfinished > MATCHES_AHEAD // 2 or 0 < tournament.matches_planned == tournament.matches_drawn:
        return
    field, drawn = _field(tournament), tournament.sittings.count()
    tables = math.ceil(len(field) / TABLE_SIZE)
    left = tournament.planned_sittings - drawn if any(not entry.filler for entry in field) else 0
    tournament.matches_planned = tournament.matches_drawn + left * tables
    if left:
        turns = _rotations(tournament)
        count = min(left, turns * math.ceil((MATCHES_AHEAD - unfinished) / tables / turns))
        _draw(tournament, field, range(drawn + 1, drawn + count + 1))
        tournament.matches_drawn += count * tables
    tournament.save(update_fields=["matches_planned", "matches_drawn"])


def stand_in_for(entry: Entry, tournament: Tournament) -> None:
    """Replace the matches that a withdrawn entry has yet to start, so that its opponents still play."""
    waiting = tournament.unfinished_matches().filter(status=Match.Status.WAITING)
    theirs = waiting.filter(pk__in=entry.places.values("table__table_matches"))
    unstarted = list(theirs.select_for_update().values_list("pk", flat=True))
    tables = Table.objects.filter(table_matches__in=unstarted).select_related("sitting").in_bulk()
    # Delete the unstarted matches, since an abandoned match would reveal who sits in its replacement.
    Match.objects.filter(pk__in=unstarted).delete()
    entry.places.filter(table__in=tables).delete()
    lineups: defaultdict[int, list[Entry | None]] = defaultdict(lambda: [None] * TABLE_SIZE)
    for place in Place.objects.filter(table__in=tables).select_related("entry__player"):
        lineups[place.table_id or 0][place.position] = place.entry
    wanted = [table for table, lineup in lineups.items() if any(each and not each.filler for each in lineup)]
    _make_matches(tournament, [tables[table] for table in wanted], [lineups[table] for table in wanted])
    if tournament.status == Tournament.Status.PAUSED:
        waiting.update(queued=False)
    tournament.matches_drawn -= len(unstarted) - len(wanted)
    tournament.matches_planned -= len(unstarted) - len(wanted)
    tournament.save(update_fields=["matches_planned", "matches_drawn"])


def _field(tournament: Tournament) -> list[Entry]:
    return list(tournament.entries.filter(withdrawn_at=None).select_related("player"))


def _rotations(tournament: Tournament) -> int:
    """Return how many sittings use one draw of tables.

    Everyone moves one seat from each sitting to the next.
    """
    return TABLE_SIZE if tournament.is_duplicate else 1


def _draw(tournament: Tournament, field: list[Entry], numbers: range) -> None:
    entries = {entry.pk: entry for entry in field}
    owners = {entry.pk: entry.player.owner_id for entry in field if entry.player.owner_id}
    players = [*entries, *range(-(-len(field) % TABLE_SIZE), 0)]  # Negative numbers are spare seats.
    # Sort the players in a secret order, which is the same at each draw. Anyone who knew the order could work
    # out who sits where.
    key = Key("arena seating")
    players.sort(key=lambda player: key.sign(f"{tournament.pk} {player}"))
    seating = ArenaSeating(owners, _history(tournament), Random())
    sittings, tables, lineups = [], [], []
    for first in numbers[:: _rotations(tournament)]:
        drawn, seed = seating.next_sitting(players), new_seed() if tournament.is_duplicate else ""
        for turn in range(_rotations(tournament)):
            sitting = Sitting(
                tournament=tournament, number=first + turn, published_at=timezone.now(), seed=seed
            )
            sittings.append(sitting)
            for number, seats in enumerate(drawn, start=1):
                tables.append(Table(sitting=sitting, number=number))
                lineups.append([entries.get(player) for player in (*seats[turn:], *seats[:turn])])
    Sitting.objects.bulk_create(sittings, batch_size=_BATCH)
    Table.objects.bulk_create(tables, batch_size=_BATCH)
    places = [
        Place(sitting_id=table.sitting_id, table_id=table.pk, entry_id=entry.pk, position=position)
        for table, lineup in zip(tables, lineups, strict=True)
        for position, entry in enumerate(lineup)
        if entry
    ]
    Place.objects.bulk_create(places, batch_size=_BATCH)
    _make_matches(tournament, tables, lineups)


def _history(tournament: Tournament) -> list[list[int | None]]:
    tables: defaultdict[int, list[int | None]] = defaultdict(lambda: [None] * TABLE_SIZE)
    places = Place.objects.filter(sitting__tournament=tournament).order_by()
    for number, table, position, entry in places.values_list("sitting__number", "table", "position", "entry"):
        if (number - 1) % _rotations(tournament) == 0:
            tables[table][position] = entry
    return list(tables.values())


def _make_matches(tournament: Tournament, tables: Sequence[Table], lineups: Sequence[Lineup]) -> None:
    stand_in = house_player(STAND_IN)
    players: list[list[Player]] = [
        [entry.player if entry else stand_in for entry in each] for each in lineups
    ]
    frozen = {
        entry.player_id: entry.version_id for each in lineups for entry in each if entry and entry.version_id
    }
    seeds = [table.sitting.seed for table in tables]
    made = queue_matches(match_terms(tournament), players, seeds=seeds, versions=frozen)
    links = [
        TableMatch(match_id=match.pk, tournament_id=tournament.pk, table_id=table.pk)
        for match, table in zip(made, tables, strict=True)
    ]
    TableMatch.objects.bulk_create(links, batch_size=_BATCH)
