"""The locks and checks with which every change to a night begins."""

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.nights.queries.tables import TableState, outstanding_tables

_MOST_TABLES_NAMED = 10


def lock_night(tournament: Tournament) -> Tournament:
    """Lock a night and return a fresh copy. This one lock prevents races between all changes to it."""
    tournament = lifecycle.lock(tournament)
    check_is_night(tournament)
    return tournament


def check_is_night(tournament: Tournament) -> None:
    if tournament.is_arena:
        raise ConflictError("An arena seats, scores and ends itself.", code="arena")
    if tournament.status == Tournament.Status.CANCELLED:
        raise ConflictError(f"{tournament} was cancelled.", code="tournament_ended")


def lock_unfinished(tournament: Tournament, *, by: Player) -> Tournament:
    check_directs(tournament, by=by)
    tournament = lock_night(tournament)
    check_unfinished(tournament)
    return tournament


def check_unfinished(tournament: Tournament) -> None:
    if tournament.has_ended:
        detail = f"{tournament} is closed. Only its results and penalties can still be corrected."
        raise ConflictError(detail, code="tournament_ended")


def published_table(tournament: Tournament, table_id: int) -> TableState:
    state = TableState.load(tournament, table_id)
    if state is None or state.table.sitting.published_at is None:
        raise ConflictError("This table's sitting is not published. Publish it first.", code="not_published")
    return state


def check_all_reported(tournament: Tournament, *, before: str) -> None:
    if waiting := outstanding_tables(tournament):
        named = ", ".join(map(str, waiting[:_MOST_TABLES_NAMED]))
        more = f" and {len(waiting) - _MOST_TABLES_NAMED} more" * (len(waiting) > _MOST_TABLES_NAMED)
        detail = f"Still unreported: {named}{more}. Report or abandon each before {before}."
        raise ConflictError(detail, code="tables_unreported")
