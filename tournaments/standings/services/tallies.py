"""Keeping the running sums of tournaments, seasons and the ladder in step with the results.

Callers hold the tournament's lock. Tournaments share seasons and the ladder, so those need a second lock.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from django.db import transaction

from bots.house.choosing import STAND_IN
from bots.workshop.services.bots import house_player
from games.play.services.clocks import beat
from games.play.services.locks import hold_lock
from games.rules.cards import SEATS
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import scale_of
from tournaments.standings.models import Meeting, Tally
from tournaments.standings.queries.results import charges_of, lines_of, read_tallies
from tournaments.standings.ranking.intervals import Additive, Moments
from tournaments.standings.ranking.ratings import Pair, meetings
from tournaments.standings.ranking.sums import Contestant, Line, Sums, add_up
from tournaments.standings.ranking.unplayed import add_up_night, fill_arena

K = TypeVar("K")
V = TypeVar("V", bound=Additive)

SHARED = "tallies"
LADDER_CHANGED = "ladder "
"""This plus a scale names the heartbeat that records when that ladder's sums last changed."""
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
    """Add the results of whole tables to the sums. `replacing` holds their earlier results, if any."""
    sign = tournament.rules.sign
    changes = _difference(add_up(lines, sign=sign), add_up(replacing, sign=sign))
    if tournament.is_arena:
        stored = read_tallies(tournament.tallies.all())
        summed = stored | {who: stored.get(who, Sums()) + change for who, change in changes.items()}
        changes = _difference(fill_arena(summed, sign=sign), stored)
    _add_to_tournament(tournament, changes)


def count_by_seed(tournament: Tournament, results: Sequence[Result]) -> None:
    """Add new results of duplicate deals. All matches on one seed are one sample, so each is recounted."""
    seeds = tournament.sittings.filter(pk__in={result.sitting_id for result in results}).values("seed")
    lines = lines_of(Result.objects.filter(sitting__in=tournament.sittings.filter(seed__in=seeds)))
    new = {result.table_id for result in results}
    count(tournament, lines, replacing=[line for line in lines if line.table not in new])


def rate(tournament: Tournament, lines: Sequence[Line], *, replacing: Sequence[Line] = ()) -> None:
    """Add results to the ladder's sums, unless they are hidden. `replacing` is as for `count`."""
    if lines and not tournament.results_hidden:
        lines = [line._replace(seed="") for line in lines]  # The ladder takes each match as a sample.
        hold_lock(SHARED)
        sign, ladder = tournament.rules.sign, scale_of(tournament.rules)
        _add(_difference(add_up(lines, sign=sign), add_up(replacing, sign=sign)), ladder=ladder)
        new, old = (meetings([*each, *_stand_in_lines(each)], sign=sign) for each in (lines, replacing))
        beat(LADDER_CHANGED + ladder)
        _add_meetings(_difference(new, old), ladder)


def _stand_in_lines(lines: Sequence[Line]) -> list[Line]:
    """Return lines for the stand-in where it held a withdrawn bot's seat.

    It is the ladder's anchor, so meeting it still rates the other two.
    """
    tables = defaultdict(list)
    for line in lines:
        if line.stand_in_points is not None:
            tables[line.table].append(line)
    anchor = house_player(STAND_IN).pk if tables else 0
    added = []
    for others in tables.values():
        if all(line.player != anchor for line in others):
            # Its own luck is not stored, but the cards that the others lacked were its.
            luck = -sum(line.luck or 0 for line in others) / (len(SEATS) - len(others))
            points = round(others[0].stand_in_points or 0)
            added.append(
                others[0]._replace(player=anchor, version=0, points=points, fault_points=0, luck=luck)
            )
    return added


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
    """Throw every sum away and make it again from the results. Collecting results waits meanwhile."""
    tournaments = Tournament.objects.order_by("pk")
    # Tournaments are always locked before the shared lock, to avoid a deadlock.
    list(tournaments.select_for_update(no_key=True).values_list("pk"))
    hold_lock(SHARED)
    Tally.objects.all().delete()
    Meeting.objects.all().delete()
    for tournament in tournaments:
        refresh(tournament)
        rate(tournament, lines_of(Result.objects.filter(sitting__tournament=tournament, rated=True)))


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
    _store(Tally, rows, with_attendance)
    if changes and tournament.counting_season_id:
        hold_lock(SHARED)
        _add(with_attendance, season_id=tournament.counting_season_id)


def _add(changes: Mapping[Contestant, Sums], **scope: Any) -> None:
    _store(Tally, _load(changes, scope), changes)


def _load(changes: Mapping[Contestant, Sums], scope: Mapping[str, Any]) -> dict[Contestant, Tally]:
    stored = Tally.objects.filter(player__in={who.player for who in changes}, **scope)
    rows = {Contestant(row.player_id, row.version): row for row in stored}
    return {
        who: rows.get(who) or Tally(player_id=who.player, version=who.version, sums={}, **scope)
        for who in changes
    }


def _add_meetings(changes: Mapping[Pair, Moments], ladder: str) -> None:
    players = {who.player for pair in changes for who in pair}
    rows = {
        row.pair: row for row in Meeting.objects.filter(ladder=ladder, first__in=players, second__in=players)
    }
    for first, second in changes.keys() - rows.keys():
        rows[first, second] = Meeting(
            ladder=ladder,
            first_id=first.player,
            first_version=first.version,
            second_id=second.player,
            second_version=second.version,
            sums={},
        )
    _store(Meeting, rows, changes)


def _store(model: Any, rows: Mapping[K, Tally | Meeting], changes: Mapping[K, Additive]) -> None:
    kept: list[Tally | Meeting] = []
    emptied: list[Tally | Meeting] = []
    for key, change in changes.items():
        row = rows[key]
        sums = type(change)(**row.sums) + change
        row.sums = vars(sums)
        (kept if sums else emptied).append(row)
    model.objects.bulk_create(
        kept, batch_size=_BATCH, update_conflicts=True, unique_fields=["id"], update_fields=["sums"]
    )
    if emptied:
        model.objects.filter(pk__in=[row.pk for row in emptied]).delete()
