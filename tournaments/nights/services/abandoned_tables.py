"""Abandoning a table that cannot finish."""

from dataclasses import replace
from enum import StrEnum

from django.db import transaction

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import results_changed
from tournaments.nights.queries.tables import Progress, TableState
from tournaments.nights.services import guards, online_tables, paper_scores


class Remedy(StrEnum):
    KEEP_SCORES = "keep-scores"
    REPLAY = "replay"
    VOID = "void"


@transaction.atomic
def abandon_table(tournament: Tournament, table_id: int, remedy: Remedy, reason: str, *, by: Player) -> None:
    """Apply the remedy to a table's unfinished matches. Matches that have already counted always stand."""
    tournament = guards.lock_unfinished(tournament, by=by)
    state = guards.published_table(tournament, table_id)
    if state.progress is Progress.REPORTED:
        raise ConflictError("This table has finished, and its result stands.", code="results_in")
    if tournament.kind == Tournament.Kind.PAPER:
        _settle_on_paper(state, remedy, reason, by)
    else:
        match = online_tables.stop(state, reason)
        if remedy is Remedy.KEEP_SCORES:
            online_tables.count_rounds_played(state, match, reason, by=by)
        elif remedy is Remedy.REPLAY:
            online_tables.deal(tournament, [state.table])
    state.table.end_reason = "" if remedy is Remedy.REPLAY else reason
    state.table.save(update_fields=["end_reason"])
    results_changed.send(Tournament, tournament=tournament)


def _settle_on_paper(state: TableState, remedy: Remedy, reason: str, by: Player) -> None:
    begun = [each for each in state.matches if each.progress in (Progress.PLAYING, Progress.UNCONFIRMED)]
    if remedy is Remedy.KEEP_SCORES and not begun and not state.has_result:
        raise ConflictError("No round was entered. Replay the table or void it.", code="nothing_played")
    for revision, played in enumerate(begun, start=state.revision + 1):
        assert played.report is not None
        written = played.report.paper
        if remedy is not Remedy.KEEP_SCORES:
            written = replace(written, rounds=[], totals=None, rounds_played=None, ended_early=False)
        elif played.progress is Progress.PLAYING:
            written = replace(written, ended_early=True)
        else:
            paper_scores.check_undisputed(played)
        paper_scores.store(state, played, written, revision, reason, trusted=True, by=by)
