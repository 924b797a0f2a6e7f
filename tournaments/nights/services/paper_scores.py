"""Scores from real tables: entering, confirming, disputing and correcting them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Max

from games.accounts.models import Player
from games.paper import services as paper
from games.paper.scorecards import checked
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.rules.paper import PaperMatch
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.events.access import directs
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import match_terms
from tournaments.events.signals import results_changed
from tournaments.nights.models.report import Report
from tournaments.nights.queries.tables import MatchState, Progress, TableState
from tournaments.nights.services import guards
from tournaments.seating.field import TABLE_SIZE

MOST_REVISIONS = 300


@dataclass(frozen=True)
class Submission:
    """A submission says which match is being reported, and why.

    `revision` is the table's revision as the sender last saw it. `entries` says who sat where, if that
    differs from the seating.
    """

    revision: int
    match: int = 1
    entries: Sequence[int] | None = None
    reason: str = ""


@transaction.atomic
def submit(
    tournament: Tournament,
    table_id: int,
    submission: Submission,
    change: Callable[[PaperMatch], PaperMatch],
    *,
    by: Player,
) -> None:
    """Add a report of one match's scores. `change` makes the new scores from the latest ones.

    A player who changes finished scores that another player entered opens a dispute.
    """
    state, old, as_director = _lock_match(tournament, table_id, submission, by)
    written = change(old.report.paper if old.report else PaperMatch())
    if not as_director:
        _check_open_to_players(state, old)
    new = state.match(old.number, _positions(state, old, submission.entries, written))
    theirs = None if as_director else _awaiting_agreement(old, by)
    if theirs and (theirs.paper, theirs.positions) == (written, new.positions):
        # Ignore identical scores. Becoming their author would let this player change them without a dispute.
        return
    if old.counted and not submission.reason:
        checked(written, new.rules, players=len(new.positions))
        detail = "This changes a result that has counted. Give a reason, which is kept with it."
        raise InvalidError(detail, code="reason_required", attr="reason")
    report = store(state, new, written, state.revision + 1, submission.reason, trusted=as_director, by=by)
    if theirs:
        _mark_disputed(report)
    if report.status != Report.Status.COUNTED and state.tournament.has_ended:
        raise ConflictError("The event is closed, so this must be a whole result.", code="tournament_ended")
    if old.counted or report.status == Report.Status.COUNTED:
        results_changed.send(Tournament, tournament=state.tournament)


@transaction.atomic
def confirm(tournament: Tournament, table_id: int, submission: Submission, *, by: Player) -> None:
    """Confirm a player's scores, so that they count.

    A second player from the table, or a director, must do this.
    """
    state, played, as_director = _lock_match(tournament, table_id, submission, by)
    check_undisputed(played)
    report = played.report
    if report is None or report.status != Report.Status.UNCONFIRMED:
        raise ConflictError("No finished scores here await confirmation.", code="nothing_to_confirm")
    if report.author_id == by.pk and not as_director:
        raise ForbiddenError("You entered these scores. Another player must confirm them.", code="own_report")
    report.status, report.confirmed_by = Report.Status.COUNTED, by
    report.save(update_fields=["status", "confirmed_by"])
    _write_results(state, played, report)
    results_changed.send(Tournament, tournament=state.tournament)


@transaction.atomic
def dispute(tournament: Tournament, table_id: int, submission: Submission, *, by: Player) -> None:
    """Object to another player's scores without giving different scores."""
    state, played, _ = _lock_match(tournament, table_id, submission, by)
    _check_open_to_players(state, played)
    theirs = _awaiting_agreement(played, by)
    if theirs is None:
        raise ConflictError("Nobody else's scores here await confirmation.", code="nothing_to_dispute")
    _mark_disputed(
        store(state, played, theirs.paper, state.revision + 1, submission.reason, trusted=False, by=by)
    )


@transaction.atomic
def restore(
    tournament: Tournament, table_id: int, submission: Submission, revision: int, *, by: Player
) -> None:
    """Enter the scores of an earlier report again. From a director, this settles a dispute."""
    state, played, _ = _lock_match(tournament, table_id, submission, by)
    earlier = state.table.reports.filter(revision=revision, match_number=played.number).first()
    if earlier is None:
        raise InvalidError(f"This match has no report {revision}.", code="unknown_version", attr="version")
    entries = [state.entries[position].pk for position in earlier.positions]
    submit(tournament, table_id, replace(submission, entries=entries), lambda _: earlier.paper, by=by)


def check_undisputed(played: MatchState) -> None:
    if played.disputed:
        detail = "These scores are disputed. A director settles them, by choosing a report or entering one."
        raise ConflictError(detail, code="disputed")


def _check_open_to_players(state: TableState, played: MatchState) -> None:
    if played.counted:
        raise ForbiddenError("This result is confirmed. Ask a director to correct it.", code="not_director")
    if state.revision >= MOST_REVISIONS:
        raise ForbiddenError("These scores have changed too often. Ask a director.", code="not_director")
    check_undisputed(played)


def _awaiting_agreement(played: MatchState, player: Player) -> Report | None:
    """Return the finished report that someone else entered, if it is waiting to be confirmed."""
    report = played.report
    is_theirs = report and report.status == Report.Status.UNCONFIRMED and report.author_id != player.pk
    return report if is_theirs else None


def _mark_disputed(report: Report) -> None:
    report.disputed = True
    report.save(update_fields=["disputed"])


def recount(state: TableState) -> None:
    """Give a table's counted scores to the entries that now hold its places.

    The caller refreshes the tallies.
    """
    for played in state.matches:
        if played.report and played.report.status == Report.Status.COUNTED:
            _write_results(state, played, played.report)


def store(
    state: TableState,
    played: MatchState,
    written: PaperMatch,
    revision: int,
    reason: str,
    *,
    trusted: bool,
    by: Player,
) -> Report:
    """Store a report, and its results if it counts. The caller holds the lock and refreshes the tallies."""
    outcome = checked(written, played.rules, players=len(played.positions))
    status = Report.Status.COUNTED if trusted else Report.Status.UNCONFIRMED
    report = Report.objects.create(
        table=state.table,
        revision=revision,
        match_number=played.number,
        positions=played.positions,
        written=written.document(),
        status=status if outcome.finished else Report.Status.UNFINISHED,
        author=by,
        reason=reason,
    )
    if played.counted or report.status == Report.Status.COUNTED:
        _write_results(state, played, report)
    return report


def may_report(state: TableState, player: Player) -> bool:
    """Return whether someone who is not a director may enter and confirm this table's scores."""
    tournament = state.tournament
    at_table = any(entry.player_id == player.pk for entry in state.entries)
    return at_table and tournament.players_report and not tournament.has_ended and not state.table.end_reason


def _lock_match(
    tournament: Tournament, table_id: int, submission: Submission, by: Player
) -> tuple[TableState, MatchState, bool]:
    as_director = directs(by, tournament)
    state = guards.published_table(guards.lock_night(tournament), table_id)
    if not as_director and not may_report(state, by):
        detail = "Only a director enters these scores, or the table's own players where the event allows it."
        raise ForbiddenError(detail, code="not_director")
    if tournament.kind != Tournament.Kind.PAPER:
        raise ConflictError("An online table scores itself. Adjust it with a penalty.", code="not_paper")
    if len(state.entries) < TABLE_SIZE:
        detail = "A house bot filled a seat here, online. Correct it by importing a file, or with a penalty."
        raise ConflictError(detail, code="not_paper")
    if submission.revision != state.revision:
        detail = f"Someone else has just saved these scores, as report {state.revision}. Look at them first."
        raise ConflictError(detail, code="stale_revision")
    played = next((each for each in state.matches if each.number == submission.match), None)
    if played is None:
        numbers = ", ".join(str(each.number) for each in state.matches)
        raise InvalidError(f"This table's matches are: {numbers}.", code="unknown_match", attr="match")
    return state, played, as_director


def _positions(
    state: TableState, old: MatchState, entries: Sequence[int] | None, written: PaperMatch
) -> list[int]:
    seated = [entry.pk for entry in state.entries]
    whole_table = len(written.totals or ()) == len(seated) > TABLE_SIZE
    if whole_table and (
        old.number != 1 or any(each.progress is not Progress.WAITING for each in state.matches[1:])
    ):
        detail = "Totals for the whole table go in as match 1, while its other matches have no scores."
        raise InvalidError(detail, code="invalid", attr="totals")
    size = len(seated) if whole_table else TABLE_SIZE
    if entries is None:
        return old.positions if len(old.positions) == size else list(range(size))
    if len(entries) != size or len(set(entries) & set(seated)) != size:
        detail = f"Give {size} different entries from this table: {', '.join(map(str, seated))}."
        raise InvalidError(detail, code="not_seated", attr="entries")
    return [seated.index(entry) for entry in entries]


def _write_results(state: TableState, played: MatchState, report: Report) -> None:
    table, counts = state.table, report.status == Report.Status.COUNTED
    Result.objects.filter(table=table, match_number=played.number).update(
        current=False, match=None, seat=None
    )
    if not counts or not report.paper.rounds:
        Match.objects.filter(table_match__table=table, table_match__number=played.number).delete()
    if not counts:
        return
    entries = [state.entries[position] for position in played.positions]
    match = _write_match(state, played, report.paper) if report.paper.rounds else None
    outcome = checked(report.paper, played.rules, players=len(entries))
    earlier = Result.objects.filter(sitting=table.sitting, entry__in=entries, match_number=played.number)
    revision = (earlier.aggregate(last=Max("revision"))["last"] or 0) + 1
    Result.objects.bulk_create(
        Result(
            entry=entry,
            sitting=table.sitting,
            table=table,
            match_number=played.number,
            match=match,
            seat=seat if match else None,
            points=outcome.totals[seat],
            rounds=outcome.rounds,
            revision=revision,
            author=report.author,
            reason=report.reason,
        )
        for seat, entry in enumerate(entries)
    )


def _write_match(state: TableState, played: MatchState, written: PaperMatch) -> Match:
    lineup = [state.entries[position].player for position in played.positions]
    match = played.match
    if match is None:
        match = paper.create_paper_match(match_terms(state.tournament, played.rules), lineup)
        TableMatch.objects.create(
            match=match, tournament=state.tournament, table=state.table, number=played.number, collected=True
        )
    else:
        for index, player in enumerate(lineup):
            Seat.objects.filter(match=match, index=index).update(player=player)
    paper.write(match, written)
    return match
