"""This module keeps the running sums of tournaments and seasons in step with the results.

Callers hold the tournament's lock. Several tournaments share a season, so a season's sums need a second lock.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from django.db import transaction

from games.play.services.locks import hold_lock
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.queries.results import charges_of, lines_of, read_tallies
from tournaments.standings.ranking.intervals import Additive
from tournaments.standings.ranking.sums import Contestant, Line, Sums, add_up
from tournaments.standings.ranking.unplayed import add_up_night, fill_arena

K = TypeVar("K")
V = TypeVar("V", bound=Additive)

SHARED = "tallies"
_BATCH = 500


@transaction.atomic
def refresh(tournament: Tournament) -> None:
    """Add up all of a tournament's results and penalties again, and carry the change to its season."""
    lines = lines_of(Result.objects.filter(sitting__tournament=tournament))
    charges = charges_of(Penalty.objects.filter(entry__tournament=tournament))
    sign = tournament.rules.sign
    if tournament.is_arena:
        fresh = fill_arena(add_up(lines, charges, sign=sign), sign=sign)
    else:
        fresh = add_up_night(lines, charges, sign=sign)
    _add_to_tournament(tournament, _difference(fresh, read_tallies(tournament.tallies.all())))


def count(tournament: Tournament, lines: Sequence[Line], *, replacing: Sequence[Line] = ()) -> None:
    """Add the results of whole tables to the sums.

    `replacing` holds those tables' earlier results, if any.
    """
    sign = tournament.rules.sign
    changes = _difference(add_up(lines, sign=sign), add_up(replacing, sign=sign))
    if tournament.is_arena:
        stored = read_tallies(tournament.tallies.all())
        summed = stored | {who: stored.get(who, Sums()) + change for who, change in changes.items()}
        changes = _difference(fill_arena(summed, sign=sign), stored)
    _add_to_tournament(tournament, changes)


def count_by_seed(tournament: Tournament, results: Sequence[Result]) -> None:
    """Add new results of duplicate deals to the sums.

    All matches on one seed are one sample, so each of their seeds is recounted.
    """
    seeds = tournament.sittings.filter(pk__in={result.sitting_id for result in results}).values("seed")
    lines = lines_of(Result.objects.filter(sitting__in=tournament.sittings.filter(seed__in=seeds)))
    new = {result.table_id for result in results}
    count(tournament, lines, replacing=[line for line in lines if line.table not in new])


def move(tournament: Tournament, *, out_of: int | None, into: int | None) -> None:
    """Take a tournament's sums from one season and give them to another."""
    if out_of != into:
        hold_lock(SHARED)
        sums = read_tallies(tournament.tallies.all())
        if out_of:
            _add(_difference({}, sums), season_id=out_of)
        if into:
            _add(sums, season_id=into)


@transaction.atomic
def rebuild() -> None:
    """Delete every sum and make it again from the results. No new results are collected meanwhile."""
    tournaments = Tournament.objects.order_by("pk")
    # Tournaments are always locked before the shared lock, to avoid a deadlock.
    list(tournaments.select_for_update(no_key=True).values_list("pk"))
    hold_lock(SHARED)
    Tally.objects.all().delete()
    for tournament in tournaments:
        refresh(tournament)


def _difference(new: Mapping[K, V], old: Mapping[K, V]) -> dict[K, V]:
    changes = {key: -value for key, value in old.items()}
    for key, value in new.items():
        changes[key] = changes[key] + value if key in changes else value
    return {key: change for key, change in changes.items() if change}


def _add_to_tournament(tournament: Tournament, changes: Mapping[Contestant, Sums]) -> None:
    rows = _load(changes, {"tournament_id": tournament.pk})
    with_attendance = {}
    for who, change in changes.items():
        before = Sums(**rows[who].sums)
        attended = int(before.sittings + change.sittings > 0)
        with_attendance[who] = replace(change, tournaments=attended - before.tournaments)
    _store(rows, with_attendance)
    if changes and tournament.counting_season_id:
        hold_lock(SHARED)
        _add(with_attendance, season_id=tournament.counting_season_id)


def _add(changes: Mapping[Contestant, Sums], **scope: Any) -> None:
    _store(_load(changes, scope), changes)


def _load(changes: Mapping[Contestant, Sums], scope: Mapping[str, Any]) -> dict[Contestant, Tally]:
    stored = Tally.objects.filter(player__in={who.player for who in changes}, **scope)
    rows = {Contestant(row.player_id, row.version): row for row in stored}
    return {
        who: rows.get(who) or Tally(player_id=who.player, version=who.version, sums={}, **scope)
        for who in changes
    }


def _store(rows: Mapping[Contestant, Tally], changes: Mapping[Contestant, Sums]) -> None:
    kept: list[Tally] = []
    emptied: list[Tally] = []
    for key, change in changes.items():
        row = rows[key]
        sums = Sums(**row.sums) + change
        row.sums = vars(sums)
        (kept if sums else emptied).append(row)
    Tally.objects.bulk_create(
        kept, batch_size=_BATCH, update_conflicts=True, unique_fields=["id"], update_fields=["sums"]
    )
    if emptied:
        Tally.objects.filter(pk__in=[row.pk for row in emptied]).delete()
