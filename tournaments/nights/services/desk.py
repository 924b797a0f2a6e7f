"""What every step of a club event begins with, and the step that ends it."""

from django.db import transaction

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.result import Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings, lifecycle
from tournaments.events.services.tournaments import check_room_for
from tournaments.events.signals import season_changed
from tournaments.nights.queries.tables import TableState, outstanding_tables

_MOST_TABLES_NAMED = 10


def lock_event(tournament: Tournament) -> Tournament:
    """A locked copy of a club event. One lock for the whole event keeps every rule here free of races."""
    tournament = lifecycle.lock(tournament)
    check_club_event(tournament)
    return tournament


def check_club_event(tournament: Tournament) -> None:
    if tournament.is_arena:
        raise ConflictError("An arena seats, scores and ends itself.", code="arena")
    if tournament.status == Tournament.Status.CANCELLED:
        raise ConflictError(f"{tournament} was cancelled.", code="tournament_ended")


def lock_unfinished(tournament: Tournament, *, by: Player) -> Tournament:
    check_directs(tournament, by=by)
    tournament = lock_event(tournament)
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


@transaction.atomic
def close(tournament: Tournament, *, by: Player) -> Tournament:
    """Finish the event, however many sittings were planned. A draft is thrown away."""
    check_directs(tournament, by=by)
    tournament = lock_event(tournament)
    if not tournament.has_ended:
        check_all_reported(tournament, before="closing")
        if not Result.objects.filter(sitting__tournament=tournament, current=True).exists():
            raise ConflictError("Nothing has been played. Cancel the event instead.", code="nothing_played")
        tournament.sittings.filter(published_at=None).delete()
        lifecycle.finish(tournament)
    return tournament


@transaction.atomic
def reopen(tournament: Tournament, *, by: Player) -> Tournament:
    """Take back a cancellation or a close. Its results count in its season again."""
    check_directs(tournament, by=by)
    tournament = lifecycle.lock(tournament)
    if tournament.is_arena:
        raise ConflictError("An arena cannot be reopened. Make another.", code="arena")
    if not tournament.has_ended:
        return tournament
    season_before = tournament.counting_season_id
    if tournament.season:
        event_settings.check_fits(tournament, tournament.season)  # The season may have changed its scale.
    tournament.status = Tournament.Status.RUNNING if tournament.started_at else Tournament.Status.OPEN
    tournament.ended_at, tournament.end_reason = None, ""
    check_room_for(tournament, by=by)
    tournament.save(update_fields=["status", "ended_at", "end_reason"])
    season_changed.send(
        Tournament, tournament=tournament, out_of=season_before, into=tournament.counting_season_id
    )
    return tournament
