"""This module turns matches played on this site into results, in batches. Each match counts once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from bots.review.services import analysis
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat
from games.rules.scoring import worst_score
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import arena_results_added, results_changed

_BATCH = 1000


class _Played(NamedTuple):
    match: UUID
    sitting: int
    table: int
    number: int
    totals: list[int]
    rounds: int


class _Seated(NamedTuple):
    seat: int
    player: int
    owner: int | None
    version: int | None
    entry: int | None
    """This is None for a house bot that plays outside the standings."""


def uncollected() -> QuerySet[TableMatch]:
    return TableMatch.objects.filter(collected=False, match__ended_at__isnull=False)


def collect(tournament: Tournament) -> None:
    """Store the results of a locked tournament's ended matches. An abandoned match gives no result."""
    columns = ("match", "table__sitting", "table", "number", "match__totals", "match__round_number")
    ended = uncollected().filter(tournament=tournament).values_list("match__kind", "match__status", *columns)
    rows = list(ended[:_BATCH])
    if not rows:
        return
    scored = (Match.Kind.PLAYED, Match.Status.FINISHED)
    played = [_Played(*row[2:]) for row in rows if row[:2] == scored]
    seats = _seats(tournament, played)
    results = Result.objects.bulk_create(_results(tournament, played, seats))
    TableMatch.objects.filter(pk__in=[each.match for each in played]).update(collected=True)
    if not tournament.is_duplicate:
        analysis.add(analysis.LUCK, [each.match for each in played])
    TableMatch.objects.filter(pk__in=[row[2] for row in rows if row[:2] != scored]).update(collected=True)
    if tournament.is_arena:
        players = {each.entry: each.player for table in seats.values() for each in table}
        arena_results_added.send(Tournament, tournament=tournament, results=results, players=players)
        tournament.matches_ended += len(rows)
        tournament.save(update_fields=["matches_ended"])
    elif results:
        results_changed.send(Tournament, tournament=tournament)


def _results(
    tournament: Tournament, played: Sequence[_Played], seats: dict[UUID, list[_Seated]]
) -> Iterator[Result]:
    fault_points = _fault_points(tournament, seats)
    # A director may have settled an online table by hand before its match ended.
    settled = Result.objects.filter(table__in=[] if tournament.is_arena else [each.table for each in played])
    taken = set(settled.values_list("entry", "table", "match_number"))
    for match in played:
        for seat, _, _, version, entry in seats[match.match]:
            if entry is None or (entry, match.table, match.number) in taken:
                continue
            taken.add((entry, match.table, match.number))
            yield Result(
                entry_id=entry,
                sitting_id=match.sitting,
                table_id=match.table,
                match_id=match.match,
                match_number=match.number,
                seat=seat,
                version=version or 0,
                points=match.totals[seat],
                rounds=match.rounds,
                fault_points=fault_points[match.match, seat],
                # Duplicate deals have no luck, since everyone holds the same cards.
                luck=0.0 if tournament.is_duplicate else None,
            )


def _seats(tournament: Tournament, played: Sequence[_Played]) -> dict[UUID, list[_Seated]]:
    table_of = {each.match: each.table for each in played}
    places = Place.objects.filter(table__in=table_of.values()).order_by()
    # In an arena a house bot may hold two seats, so entries are found by position there, not by player.
    key = "position" if tournament.is_arena else "entry__player"
    entries = {(table, held): entry for table, held, entry in places.values_list("table", key, "entry")}
    rows = Seat.objects.filter(match__in=table_of, player__isnull=False)
    columns = ("match", "index", "player", "player__owner", "pin__version__number")
    seats = defaultdict(list)
    for match, seat, player, owner, version in rows.values_list(*columns):
        entry = entries.get((table_of[match], seat if tournament.is_arena else player))
        seats[match].append(_Seated(seat, player, owner, version, entry))
    return seats


def _fault_points(tournament: Tournament, seats: dict[UUID, list[_Seated]]) -> Counter[tuple[UUID, int]]:
    """Return what faults cost each match's seats.

    Each round in which the stand-in moved for someone's bot counts as the worst score that it could have had.
    """
    remote = {(match, each.seat) for match, table in seats.items() for each in table if each.owner}
    rounds = Round.objects.filter(match__in={match for match, _ in remote}).exclude(stand_in_seats=[])
    columns = ("match", "stand_in_seats", "trump", "targets", "scores")
    lost: Counter[tuple[UUID, int]] = Counter()
    for match, stood_in, trump, targets, scores in rounds.values_list(*columns):
        for seat in stood_in:
            if scores and (match, seat) in remote:
                lost[match, seat] += (
                    worst_score(tournament.rules, targets[seat], trump or None) - scores[seat]
                )
    return lost
