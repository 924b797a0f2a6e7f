"""Writes a planned night in bulk. The rows are the same as if each table were entered at the desk."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.utils import timezone

from bots.workshop.services.bots import house_player
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat
from games.rules.paper import PaperMatch
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, Sitting, Table, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Known
from tournaments.events.services.event_settings import match_terms
from tournaments.nights.models.report import Report
from tournaments.nights.services import sittings
from tournaments.nights.services.online_tables import FILLER
from tournaments.spreadsheets.services.bulk import insert
from tournaments.spreadsheets.services.night import NightPlanner, PlannedMatch

T = TypeVar("T")

_BATCH = 500


def store_night(tournament: Tournament, night: NightPlanner, *, by: Player) -> None:
    """Write the night's new sittings, tables and scores.

    The caller must hold the tournament's lock, enter everyone first, and refresh the tallies afterwards.
    """
    for number in night.new_sittings:
        sittings.mark_published(tournament, Sitting.objects.create(tournament=tournament, number=number))
    sitting_ids = dict(tournament.sittings.values_list("number", "pk"))
    _seat(tournament, night, sitting_ids, by)
    if night.matches:
        earlier = _retire_replaced(tournament, night.matches)
        match_ids = _store_matches(tournament, night, earlier)
        _store_reports(night, by)
        _store_results(tournament, night, sitting_ids, match_ids, by)


def entry_id(known: Known | int) -> int:
    if isinstance(known, int):
        return known
    assert known.entry is not None
    return known.entry.pk


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def _seat(tournament: Tournament, night: NightPlanner, sitting_ids: dict[int, int], by: Player) -> None:
    tables = night.new_tables
    insert(Table, ("sitting_id", "number"), ((sitting_ids[each.sitting], each.number) for each in tables))
    stored = Table.objects.filter(sitting__tournament=tournament).values_list("sitting", "number", "pk")
    table_ids = {(sitting, number): pk for sitting, number, pk in stored}
    for table in tables:
        table.id = table_ids[sitting_ids[table.sitting], table.number]
    byes = [(sitting_ids[sitting], entry_id(known)) for sitting, known in night.new_byes]
    places: list[tuple[int, int, int | None, int]] = [
        (sitting_ids[table.sitting], entry_id(known), table.id, position)
        for table in tables
        for position, known in enumerate(table.seats)
    ]
    places += [(*bye, None, 0) for bye in byes]
    insert(Place, ("sitting_id", "entry_id", "table_id", "position"), places)
    insert(Result, ("sitting_id", "entry_id"), byes, author=by)
    for batch in batches(list({place[1] for place in places})):
        Entry.objects.filter(pk__in=batch).update(checked_in=True)


def _retire_replaced(
    tournament: Tournament, matches: list[PlannedMatch]
) -> dict[tuple[int, int], tuple[UUID, int]]:
    """Mark the replaced results as no longer current, and delete their matches.

    Return each deleted match's id and version, by table and match number, for its replacement to reuse.
    """
    replaced = {(each.table.id, each.match.place.match) for each in matches if each.table.stored}
    if not replaced:
        return {}
    current = Result.objects.filter(sitting__tournament=tournament, current=True)
    ids = [
        pk
        for pk, table, number in current.values_list("pk", "table", "match_number")
        if (table, number) in replaced
    ]
    for batch in batches(ids):
        Result.objects.filter(pk__in=batch).update(current=False, match=None, seat=None)
    played = tournament.table_matches.values_list("table", "number", "match", "match__version")
    earlier = {
        (table, number): (pk, version) for table, number, pk, version in played if (table, number) in replaced
    }
    for match_ids in batches([pk for pk, _ in earlier.values()]):
        Match.objects.filter(pk__in=match_ids).delete()
    return earlier


def _store_matches(
    tournament: Tournament, night: NightPlanner, earlier: dict[tuple[int, int], tuple[UUID, int]]
) -> dict[tuple[int | None, int], UUID]:
    """Store a `Match` for each match given round by round, and return their ids by table and number."""
    ids: dict[tuple[int | None, int], UUID] = {}
    matches: list[Sequence[Any]] = []
    seats: list[Sequence[Any]] = []
    rounds: list[Sequence[Any]] = []
    filler = house_player(FILLER).pk if night.filler in night.who.values() else None
    documents = {rules: rules.document for rules in {each.rules for each in night.matches}}
    for table, match, _, rules, _ in night.matches:
        if not match.paper.rounds:
            continue
        pk, version = earlier.get((table.id or 0, match.place.match)) or (uuid4(), 0)
        ids[table.id, match.place.match], outcome = pk, match.outcome
        matches.append((pk, version + 1, documents[rules], outcome.totals, outcome.rounds, outcome.winners))
        seats += [(pk, index, known.player.pk or filler) for index, known in enumerate(match.seats)]
        for number, (played, result) in enumerate(
            zip(match.paper.rounds, outcome.card.results, strict=True), 1
        ):
            figures = (result.targets, result.tricks_won, result.scores, played.bids, played.meez)
            rounds.append((pk, number, result.dealer, result.trump or "", *figures))
    terms, now = match_terms(tournament), timezone.now()
    insert(
        Match,
        ("id", "version", "options", "totals", "round_number", "winners"),
        matches,
        kind=Match.Kind.PAPER,
        status=Match.Status.FINISHED,
        visibility=terms.visibility,
        ranked=terms.ranked,
        first_dealer=0,
        started_at=now,
        ended_at=now,
    )
    insert(Seat, ("match_id", "index", "player_id"), seats, accepted=True)
    insert(
        Round,
        ("match_id", "number", "dealer", "trump", "targets", "tricks_won", "scores", "bids", "meez"),
        rounds,
    )
    links = ((*place, pk) for place, pk in ids.items())
    insert(TableMatch, ("table_id", "number", "match_id"), links, tournament=tournament, collected=True)
    return ids


def _store_reports(night: NightPlanner, by: Player) -> None:
    rows = (
        (table.id, revision, match.place.match, list(map(table.seats.index, entrants)), _written(match.paper))
        for table, match, entrants, _, revision in night.matches
    )
    names = ("table_id", "revision", "match_number", "positions", "written")
    insert(Report, names, rows, status=Report.Status.COUNTED, author=by, reason=night.reason)


def _written(paper: PaperMatch) -> dict[str, Any]:
    """Return what `paper.document()` does, but without its slow deep copy."""
    return vars(paper) | {"rounds": [vars(played) for played in paper.rounds]}


def _store_results(
    tournament: Tournament,
    night: NightPlanner,
    sitting_ids: dict[int, int],
    match_ids: dict[tuple[int | None, int], UUID],
    by: Player,
) -> None:
    retired = Result.objects.filter(sitting__tournament=tournament, current=False).order_by("revision")
    revisions = {
        row[:3]: row[3] for row in retired.values_list("sitting", "entry", "match_number", "revision")
    }
    rows = []
    for table, match, entrants, _, _ in night.matches:
        sitting, number, outcome = sitting_ids[table.sitting], match.place.match, match.outcome
        entries, played = [entry_id(known) for known in entrants], match_ids.get((table.id, number))
        revision = 1 + max(revisions.get((sitting, entry, number), 0) for entry in entries)
        shared = (sitting, table.id, number, played, outcome.rounds, revision)
        rows += [
            (*shared, entry, seat if played else None, outcome.totals[seat])
            for seat, entry in enumerate(entries)
        ]
    names = (
        "sitting_id",
        "table_id",
        "match_number",
        "match_id",
        "rounds",
        "revision",
        "entry_id",
        "seat",
        "points",
    )
    insert(Result, names, rows, author=by, reason=night.reason)
