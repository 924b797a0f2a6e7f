"""Seating a night: drafting, swapping, publishing and undoing sittings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import abandon
from games.web.refusals import ConflictError, InvalidError
from tournaments.events.limits import MOST_CLUB_SITTINGS
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.sitting import Place, Sitting, Table, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.events.signals import results_changed
from tournaments.nights.models.report import Report
from tournaments.nights.queries.seatings import fingerprint, past_of, present, seatings
from tournaments.nights.queries.tables import Progress, TableState, rules_at, tables_of
from tournaments.nights.services import guards, online_tables
from tournaments.seating.byes import bye_out_of_turn, byes_early_in_season
from tournaments.seating.draw import Method, check_field_size, draw
from tournaments.seating.field import TABLE_SIZE, Seating, SeatingError, Spare
from tournaments.seating.matches import LARGEST_TABLE
from tournaments.standings.queries.events import season_standings, tournament_standings


@dataclass(frozen=True)
class SeatingOptions:
    """A director's choices for a draw.

    `tables` of entry ids seats the sitting by hand, and anyone left out has a bye. `decides` makes table 1 a
    final, whose players take the first places of the night, or of the season too.
    """

    method: Method = Method.BALANCED
    spare: Spare | None = None
    final_table: bool = False
    tables: Sequence[Sequence[int]] | None = None
    seed: int | None = None
    decides: str = ""


@transaction.atomic
def draft(tournament: Tournament, options: SeatingOptions, *, by: Player) -> Sitting:
    """Draft the next sitting, in place of any draft. If nobody has checked in yet, everyone is seated."""
    tournament = guards.lock_unfinished(tournament, by=by)
    tournament.sittings.filter(published_at=None).delete()
    if not tournament.sittings.exists() and not present(tournament).exists():
        tournament.entries.filter(withdrawn_at=None, waiting=False).update(checked_in=True)
    if options.decides == Sitting.Decides.SEASON and tournament.season is None:
        raise InvalidError(f"{tournament} is in no season.", code="no_season", attr="decides")
    history = seatings(tournament)
    number = max(history, default=0) + 1
    if number > MOST_CLUB_SITTINGS:
        raise ConflictError(
            f"An event has at most {MOST_CLUB_SITTINGS} sittings. Close it.", code="too_many_sittings"
        )
    with _refusing_impossible():
        if options.tables is None:
            seating = _drawn(tournament, options, list(history.values()))
        else:
            seating = _by_hand(tournament, options.tables)
            _check_byes(tournament, seating, list(history.values()))
        _check_sizes(tournament, seating)
    choices = {"method": options.method, "spare": options.spare, "final_table": options.final_table}
    sitting = Sitting.objects.create(
        tournament=tournament, number=number, choices=choices, decides=options.decides
    )
    seat(sitting, dict(enumerate(seating.tables, start=1)), seating.byes)
    return sitting


def seat(sitting: Sitting, tables: dict[int, Sequence[int]], byes: Sequence[int] = ()) -> list[Table]:
    """Store tables of entry ids, by table number."""
    made = Table.objects.bulk_create(Table(sitting=sitting, number=number) for number in tables)
    places = [
        Place(sitting=sitting, table=table, entry_id=entry, position=position)
        for table in made
        for position, entry in enumerate(tables[table.number])
    ]
    Place.objects.bulk_create([*places, *(Place(sitting=sitting, entry_id=entry) for entry in byes)])
    return made


@transaction.atomic
def swap(sitting: Sitting, first: int, second: int, *, by: Player) -> None:
    """Swap the places of two entries in a draft. Either may have the bye."""
    tournament, sitting = _lock_draft(sitting, by)
    one, other = exchange_places(sitting, first, second)
    if (one.table_id is None) != (other.table_id is None):
        history = seatings(tournament)
        seating = history.pop(sitting.number)
        _check_byes(tournament, seating, list(history.values()))


def exchange_places(sitting: Sitting, first: int, second: int) -> list[Place]:
    places = list(sitting.places.filter(entry__in=[first, second]))
    if len(places) != 2:
        raise InvalidError("Name two different players of this sitting.", code="not_seated", attr="entries")
    one, other = places
    one.entry_id, other.entry_id = other.entry_id, one.entry_id
    sitting.places.filter(entry__in=[first, second]).delete()
    return Place.objects.bulk_create(places)


@transaction.atomic
def discard(sitting: Sitting, *, by: Player) -> None:
    _lock_draft(sitting, by)[1].delete()


@transaction.atomic
def publish(sitting: Sitting, *, by: Player, seen: str = "") -> None:
    """Show a draft to everyone and, online, start its matches. Refuse if `seen` is a stale fingerprint."""
    tournament, sitting = _lock_draft(sitting, by)
    if seen and seen != fingerprint(seatings(tournament).get(sitting.number), sitting):
        raise ConflictError(
            "Someone has just changed this draft. Look at the new one.", code="draft_replaced"
        )
    if gone := sitting.places.exclude(entry__in=present(tournament)).first():
        detail = f"{gone.entry.player.name} has left since this was drafted. Draft it again."
        raise ConflictError(detail, code="field_changed")
    if tournament.kind == Tournament.Kind.ONLINE:
        guards.check_all_reported(tournament, before="dealing the next sitting")
    mark_published(tournament, sitting)
    Result.objects.bulk_create(
        Result(entry_id=place.entry_id, sitting=sitting) for place in sitting.places.filter(table=None)
    )
    if tournament.kind == Tournament.Kind.ONLINE:
        online_tables.deal(tournament, list(tables_of(tournament).filter(sitting=sitting)))
    results_changed.send(Tournament, tournament=tournament)


def mark_published(tournament: Tournament, sitting: Sitting) -> None:
    if tournament.status == Tournament.Status.OPEN:
        lifecycle.begin(tournament)
    tournament.planned_sittings = max(tournament.planned_sittings, sitting.number)
    tournament.save(update_fields=["planned_sittings"])
    sitting.published_at = timezone.now()
    sitting.save(update_fields=["published_at"])


@transaction.atomic
def undo(sitting: Sitting, *, by: Player) -> None:
    """Make the latest sitting a draft again, provided that it has no result yet.

    Online, its matches are called off.
    """
    tournament, sitting = _lock(sitting, by)
    if sitting.published_at is None:
        raise ConflictError("This sitting is a draft already.", code="not_published")
    if tournament.sittings.filter(number__gt=sitting.number).exists():
        raise ConflictError("Undo and discard the later sittings first.", code="later_sitting")
    for table in tables_of(tournament).filter(sitting=sitting):
        _call_off(TableState(tournament, table))
    if sitting.penalties.filter(cancelled_at=None).exists():
        raise ConflictError("This sitting has a penalty. Cancel that first.", code="results_in")
    Penalty.objects.filter(sitting=sitting).update(sitting=None)
    sitting.results.all().delete()
    sitting.swaps.all().delete()
    Report.objects.filter(table__sitting=sitting).delete()
    TableMatch.objects.filter(table__sitting=sitting).delete()
    sitting.tables.update(end_reason="")
    sitting.published_at = None
    sitting.save(update_fields=["published_at"])
    _undo_early_start(tournament)
    results_changed.send(Tournament, tournament=tournament)


def _undo_early_start(tournament: Tournament) -> None:
    """Set a night back to open if it was started early and no longer has a published sitting."""
    is_early = tournament.starts_at and tournament.starts_at > timezone.now()
    if is_early and not tournament.sittings.exclude(published_at=None).exists():
        tournament.status, tournament.started_at = Tournament.Status.OPEN, None
        tournament.save(update_fields=["status", "started_at"])


def _call_off(state: TableState) -> None:
    for each in state.matches:
        if each.match and not each.counted:
            is_in = abandon(each.match, "The director undid the seating.").status == Match.Status.FINISHED
        else:
            is_in = each.progress is not Progress.WAITING
        if is_in:
            raise ConflictError(f"Scores are in from {state}, so the seating stands.", code="results_in")


def _drawn(tournament: Tournament, options: SeatingOptions, history: list[Seating]) -> Seating:
    rng = Random(options.seed)
    field = list(present(tournament))
    rng.shuffle(field)
    final_table = options.final_table or bool(options.decides)
    if options.method is Method.SWISS or final_table:
        guards.check_all_reported(tournament, before="seating by standing")
        season = tournament.season if options.decides == Sitting.Decides.SEASON else None
        rows = season_standings(season) if season else tournament_standings(tournament)
        ranks = {row.player.pk: row.rank for row in rows}
        field.sort(key=lambda entry: ranks.get(entry.player_id) or len(ranks) + 1)
    default = Spare.HOUSE_BOTS if tournament.kind == Tournament.Kind.ONLINE else Spare.BYES
    return draw(
        [entry.pk for entry in field],
        history,
        method=options.method,
        spare=options.spare or default,
        sittings_left=tournament.planned_sittings - len(history),
        final_table=final_table,
        rng=rng,
        past=past_of(tournament),
    )


def _by_hand(tournament: Tournament, tables: Sequence[Sequence[int]]) -> Seating:
    field = set(present(tournament).values_list("pk", flat=True))
    check_field_size(len(field))
    seated = Counter(entry for table in tables for entry in table)
    for entry, times in seated.items():
        if entry not in field:
            raise InvalidError(f"Entry {entry} is not checked in here.", code="not_present", attr="tables")
        if times > 1:
            raise InvalidError(f"Entry {entry} is seated twice.", code="seated_twice", attr="tables")
    byes = sorted(field - set(seated))
    if len(byes) >= TABLE_SIZE:
        detail = f"{len(byes)} players are left out, enough for a table. Seat them, or check them out."
        raise InvalidError(detail, code="too_many_byes", attr="tables")
    return Seating(tuple(map(tuple, tables)), tuple(byes))


def _check_sizes(tournament: Tournament, seating: Seating) -> None:
    for size in {len(table) for table in seating.tables}:
        if tournament.kind == Tournament.Kind.ONLINE and size not in (TABLE_SIZE - 1, TABLE_SIZE):
            raise SeatingError("table_size", "An online table seats three, or two and a house bot.")
        if tournament.kind == Tournament.Kind.PAPER and not TABLE_SIZE <= size <= LARGEST_TABLE:
            raise SeatingError("table_size", "A real table seats three to five. Use byes or larger tables.")
        rules_at(tournament.rules, size)


def _check_byes(tournament: Tournament, seating: Seating, history: list[Seating]) -> None:
    """Refuse a second bye in a night before others have had one, unless the season makes it due."""
    if unfair := bye_out_of_turn(seating, history):
        past = past_of(tournament)
        if past and unfair[0] not in byes_early_in_season(seating, history, past):
            return
        again, due = (Entry.objects.get(pk=entry).player.name for entry in unfair)
        detail = f"{again} would have another bye before {due} has had as many. Give it to someone else."
        raise InvalidError(detail, code="bye_out_of_turn")


@contextmanager
def _refusing_impossible() -> Iterator[None]:
    try:
        yield
    except SeatingError as error:
        raise InvalidError(str(error), code=error.code) from error


def _lock(sitting: Sitting, by: Player) -> tuple[Tournament, Sitting]:
    tournament = guards.lock_unfinished(sitting.tournament, by=by)
    fresh = tournament.sittings.filter(pk=sitting.pk).first()
    if fresh is None:
        raise ConflictError("This draft has just been replaced. Look at the new one.", code="draft_replaced")
    return tournament, fresh


def _lock_draft(sitting: Sitting, by: Player) -> tuple[Tournament, Sitting]:
    tournament, sitting = _lock(sitting, by)
    if sitting.published_at:
        raise ConflictError(
            "This sitting is published. Undo it to change it, or give a reason for a swap.", code="published"
        )
    return tournament, sitting
