"""A club event's results as rows, in a form that can be imported again without loss."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby

from django.db.models import Q

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.round import Round
from tournaments.clubs.names import name_key
from tournaments.clubs.queries.numbers import free_numbers
from tournaments.events.access import ClubAccess, visible_entries, visible_penalties
from tournaments.events.limits import MOST_CLUB_SITTINGS
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import numbers_in
from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats import Value

RESULT_COLUMNS = (
    *("sitting", "table", "match", "round", "player", "number", "target", "tricks", "points"),
    *("dealer", "contract", "bid", "meez", "rounds_played", "penalty", "reason", "bye"),
    *("recorded_by", "recorded_at", "cancelled_penalty", "cancelled_by", "cancelled_at", "cancel_reason"),
    *("withdrawn", "decides"),
)
TEXT_COLUMNS = (
    *("player", "dealer", "contract", "meez", "reason", "bye"),
    *("recorded_by", "recorded_at", "cancelled_by", "cancelled_at", "cancel_reason", "withdrawn", "decides"),
)

_Row = dict[str, Value]


def estimate_rows(tournament: Tournament) -> int:
    """Return roughly how many rows `result_rows` would give, without making them."""
    rounds = Round.objects.filter(match__table_match__tournament=tournament)
    results = Result.objects.filter(sitting__tournament=tournament, current=True, match=None)
    penalties = Penalty.objects.filter(entry__tournament=tournament)
    return TABLE_SIZE * rounds.count() + results.count() + penalties.count()


def result_rows(
    tournament: Tournament, viewer: Player | None, sittings: Collection[int] | None = None
) -> list[list[Value]]:
    """Return the rows that the viewer may see. A penalty that they may not read gives only its points.

    With `sittings`, return only their rows, which can be imported by themselves. Penalties that belong to no
    sitting are always included.
    """
    entries = list(visible_entries(viewer).filter(tournament=tournament).select_related("player"))
    people = _people(entries, numbers_in(tournament) if ClubAccess(viewer).is_inside(tournament) else {})
    results = (
        Result.objects.filter(sitting__tournament=tournament, current=True)
        .select_related("entry", "sitting", "table")
        .prefetch_related("match__rounds", "match__seats__player")
        .order_by("sitting__number", "table__number", "match_number", "id")
    )
    penalties = Penalty.objects.filter(entry__in=entries)
    readable = set(visible_penalties(viewer, tournament).values_list("pk", flat=True))
    if sittings is not None:
        wanted = Q(sitting__number__in=[number for number in sittings if number <= MOST_CLUB_SITTINGS])
        results, penalties = results.filter(wanted), penalties.filter(wanted | Q(sitting=None))
    rows: list[_Row] = []
    for _, together in groupby(
        results, lambda result: (result.sitting_id, result.table_id, result.match_number)
    ):
        rows += _match_rows(list(together), people)
    for line in penalties.select_related("entry", "sitting", "author", "cancelled_by"):
        row = people[line.entry.player_id] | {"sitting": line.sitting.number if line.sitting else None}
        if line.pk in readable:
            rows.append(row | _penalty_row(line))
        elif line.cancelled_at is None:
            rows.append(row | {"penalty": line.points})
    named = {(row["player"], row["number"]) for row in rows}
    admitted = (people[entry.player_id] for entry in entries if not entry.waiting)
    rows += [each | {"penalty": 0} for each in admitted if (each["player"], each["number"]) not in named]
    return [[row.get(column) for column in RESULT_COLUMNS] for row in rows]


def _penalty_row(line: Penalty) -> _Row:
    """Return a penalty's columns. A cancelled one has `penalty` 0, so that no sum or import counts it."""
    row: _Row = {
        "penalty": line.points,
        "reason": line.reason,
        "recorded_by": line.author.name if line.author else None,
        "recorded_at": line.created_at.isoformat(timespec="seconds"),
    }
    if line.cancelled_at is None:
        return row
    return row | {
        "penalty": 0,
        "cancelled_penalty": line.points,
        "cancelled_by": line.cancelled_by.name if line.cancelled_by else None,
        "cancelled_at": line.cancelled_at.isoformat(timespec="seconds"),
        "cancel_reason": line.cancel_reason,
    }


def _people(entries: list[Entry], numbers: dict[int, int]) -> dict[int, _Row]:
    """Return the columns that describe each entrant, by player id.

    People who share a name and have no number are given one for this file, so that an import tells them
    apart.
    """
    players = [entry.player for entry in entries]
    leavers = {entry.player_id for entry in entries if entry.withdrawn_at}
    bearers = Counter(name_key(player.name) for player in players)
    spare = free_numbers(numbers.values())
    return {
        player.pk: {
            "player": player.name,
            "number": numbers.get(player.pk) or (next(spare) if bearers[name_key(player.name)] > 1 else None),
            "withdrawn": "yes" if player.pk in leavers else None,
        }
        for player in players
    }


def _match_rows(results: list[Result], people: dict[int, _Row]) -> Iterator[_Row]:
    first = results[0]
    if first.table is None:
        for bye in results:
            yield {"sitting": first.sitting.number, **people[bye.entry.player_id], "bye": "yes"}
        return
    place: _Row = {"sitting": first.sitting.number, "table": first.table.number, "match": first.match_number}
    if first.table.number == 1 and first.sitting.decides:
        place["decides"] = first.sitting.decides
    if first.match is None:
        for total in results:
            played = total.rounds or None
            yield place | people[total.entry.player_id] | {"points": total.points, "rounds_played": played}
        return
    entrants = {result.seat: people[result.entry.player_id] for result in results}
    seats = [
        entrants.get(seat.index) or {"player": f"{seat.player} (table {first.table.number})", "number": None}
        for seat in first.match.seats.all()
    ]
    yield from (place | row for row in _round_rows(first.match, seats))
    for result in results:
        if result.fault_points:
            charge: _Row = {"penalty": result.fault_points, "reason": "The stand-in moved"}
            yield {"sitting": first.sitting.number, **entrants[result.seat], **charge}


def _round_rows(match: Match, seats: list[_Row]) -> Iterator[_Row]:
    for played in match.rounds.all():
        if result := played.result:
            for seat, person in enumerate(seats):
                yield person | {
                    "round": played.number,
                    "target": result.targets[seat],
                    "tricks": result.tricks_won[seat],
                    "points": result.scores[seat],
                    "dealer": "yes" if seat == result.dealer else None,
                    "contract": result.trump,
                    "bid": played.bids[seat] if played.bids else None,
                    "meez": "yes" if played.meez and played.meez[seat] else None,
                }
