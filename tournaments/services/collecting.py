"""Turning matches that were played here into results, once each and many at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Match, Round, Seat
from games.rules.scoring import worst_score
from tournaments.models import Place, Result, TableMatch, Tournament, Visibility
from tournaments.ranking.sums import Line
from tournaments.services import tallies

_BATCH = 1000


class _Played(NamedTuple):
    match: UUID
    sitting: int
    table: int
    number: int
    totals: list[int]
    rounds: int


class _Seated(NamedTuple):
    index: int
    player: int
    owner: int | None
    version: int | None


def uncollected() -> QuerySet[TableMatch]:
    return TableMatch.objects.filter(collected=False, match__ended_at__isnull=False)


def collect(tournament: Tournament) -> None:
    """Call this with the tournament locked. An abandoned match gives no result."""
    columns = ("match", "table__sitting", "table", "number", "match__totals", "match__round_number")
    ended = uncollected().filter(tournament=tournament).values_list("match__kind", "match__status", *columns)
    rows = list(ended[:_BATCH])
    if not rows:
        return
    scored = (Match.Kind.PLAYED, Match.Status.FINISHED)
    played = [_Played(*row[2:]) for row in rows if row[:2] == scored]
    results = list(_results(tournament, played))
    Result.objects.bulk_create([result for result, _ in results])
    TableMatch.objects.filter(pk__in=[each.match for each in played]).update(
        collected=True, luck_due_at=timezone.now()
    )
    TableMatch.objects.filter(pk__in=[row[2] for row in rows if row[:2] != scored]).update(collected=True)
    if tournament.is_arena:
        tallies.count(tournament, [line for _, line in results])
        tallies.rate(tournament, [line for result, line in results if result.rated])
        tournament.matches_ended += len(rows)
        tournament.save(update_fields=["matches_ended"])
    elif results:
        tallies.refresh(tournament)


def _results(tournament: Tournament, played: Sequence[_Played]) -> Iterator[tuple[Result, Line]]:
    seats, tables = _seats(played), [each.table for each in played]
    places = Place.objects.filter(table__in=tables).order_by()
    entries = {
        (table, player): (entry, position)
        for table, player, entry, position in places.values_list(
            "table", "entry__player", "entry", "position"
        )
    }
    fault_points = _fault_points(tournament, seats)
    # A director may have settled an online table by hand before its match ended.
    settled = Result.objects.filter(table__in=[] if tournament.is_arena else tables)
    taken = set(settled.values_list("entry", "table", "match_number"))
    for match in played:
        owners = [seat.owner for seat in seats[match.match] if seat.owner]
        public_arena = tournament.is_arena and tournament.visibility == Visibility.PUBLIC
        for seat in seats[match.match]:
            entry, position = entries.get((match.table, seat.player), (None, None))
            # A house bot can hold a second seat, and that one is outside the standings.
            spare = entry is None or (tournament.is_arena and position != seat.index)
            if spare or (entry, match.table, match.number) in taken:
                continue
            taken.add((entry, match.table, match.number))
            line = Line(
                player=seat.player,
                version=seat.version or 0,
                sitting=match.sitting,
                table=match.table,
                points=match.totals[seat.index],
                rounds=match.rounds,
                fault_points=fault_points[match.match, seat.index],
            )
            result = Result(
                entry_id=entry,
                sitting_id=match.sitting,
                table_id=match.table,
                match_id=match.match,
                match_number=match.number,
                seat=seat.index,
                points=line.points,
                rounds=line.rounds,
                fault_points=line.fault_points,
                version=line.version,
                rated=public_arena and len(set(owners)) == len(owners),
            )
            yield result, line


def _seats(played: Sequence[_Played]) -> dict[UUID, list[_Seated]]:
    rows = Seat.objects.filter(match__in=[each.match for each in played])
    seats = defaultdict(list)
    for match, *seat in rows.values_list("match", "index", "player", "player__owner", "pin__version__number"):
        seats[match].append(_Seated(*seat))
    return seats


def _fault_points(tournament: Tournament, seats: dict[UUID, list[_Seated]]) -> Counter[tuple[UUID, int]]:
    """For a remote bot, each round in which the stand-in moved counts as the worst that it could have had."""
    remote = {(match, seat.index) for match, table in seats.items() for seat in table if seat.owner}
    rounds = Round.objects.filter(match__in={match for match, _ in remote}).exclude(stand_in_seats=[])
    lost: Counter[tuple[UUID, int]] = Counter()
    for match, stood_in, trump, targets, scores in rounds.values_list(
        "match", "stand_in_seats", "trump", "targets", "scores"
    ):
        for seat in stood_in:
            if (match, seat) in remote:
                lost[match, seat] += (
                    worst_score(tournament.rules, targets[seat], trump or None) - scores[seat]
                )
    return lost
