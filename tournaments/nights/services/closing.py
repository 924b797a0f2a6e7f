"""Closing a night, and reopening it."""

from django.db import transaction

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.result import Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings, lifecycle
from tournaments.events.services.tournaments import check_room_for
from tournaments.events.signals import season_changed, status_settled
from tournaments.nights.services import guards


@transaction.atomic
def close(tournament: Tournament, *, by: Player) -> Tournament:
    """Finish the night, even if planned sittings remain. Any draft sitting is thrown away."""
    check_directs(tournament, by=by)
    tournament = guards.lock_night(tournament)
    if not tournament.has_ended:
        guards.check_all_reported(tournament, before="closing")
        if not Result.objects.filter(sitting__tournament=tournament, current=True).exists():
            raise ConflictError("Nothing has been played. Cancel the event instead.", code="nothing_played")
        tournament.sittings.filter(published_at=None).delete()
        lifecycle.finish(tournament)
    return tournament


@transaction.atomic
def reopen(tournament: Tournament, *, by: Player) -> Tournament:
    """Reopen a night that was cancelled or closed. Its results count in its season again."""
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
    tournament.note_revision()
    status_settled.send(Tournament, tournament=tournament)
    season_changed.send(
        Tournament, tournament=tournament, out_of=season_before, into=tournament.counting_season_id
    )
    return tournament
