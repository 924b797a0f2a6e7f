"""Starting, pausing, cancelling and finishing tournaments."""

from django.db import transaction
from django.utils import timezone

from bots.driving.tasks import admit
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import abandon
from games.web import revisions
from games.web.background import enqueue
from games.web.refusals import ConflictError, RefusalError
from tournaments.events.access import check_directs
from tournaments.events.kinds import KINDS, kind_of
from tournaments.events.models.event import Visibility
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import played_matches
from tournaments.events.signals import season_changed, status_settled

Status = Tournament.Status


def lock(tournament: Tournament) -> Tournament:
    """Lock a tournament until the transaction ends, and return a fresh copy of it."""
    revisions.raise_on_commit(revisions.of_tournament(tournament.pk))
    return Tournament.objects.select_for_update(no_key=True).get(pk=tournament.pk)


@transaction.atomic
def start(tournament: Tournament, *, by: Player) -> Tournament:
    tournament = _lock_to_direct(tournament, "started", (Status.OPEN,), by=by)
    begin(tournament)
    return tournament


def begin(tournament: Tournament) -> None:
    """Start a locked, open tournament. An arena seats itself, and a director seats any other kind."""
    tournament.status, tournament.started_at = Status.RUNNING, timezone.now()
    kind_of(tournament).begin(tournament)
    # Keep the arena private even if the club opens later. Authors entered on the understanding that only
    # members would see it.
    tournament.kept_private |= tournament.is_arena and tournament.visibility == Visibility.MEMBERS
    tournament.save(update_fields=["status", "started_at", "kept_private"])
    _move_on(tournament)


def due() -> set[int]:
    """Return the ids of the tournaments for which `advance` has something to do."""
    starting = Tournament.objects.filter(status=Status.OPEN, starts_at__lte=timezone.now())
    uncollected = played_matches.uncollected().values_list("tournament", flat=True).distinct()
    return {*starting.values_list("pk", flat=True), *uncollected}.union(
        *(kind.due() for kind in KINDS.values())
    )


@transaction.atomic
def advance(tournament_id: int) -> None:
    """Do whatever is due: start the tournament, collect ended matches' results, seat more, or finish."""
    tournament = lock(Tournament(pk=tournament_id))
    if tournament.status != Status.OPEN:
        played_matches.collect(tournament)
        _move_on(tournament)
    elif tournament.starts_at and tournament.starts_at <= timezone.now():
        try:
            with transaction.atomic():
                begin(tournament)
        except RefusalError as refusal:
            call_off(lock(tournament), f"It could not start. {refusal.detail}")
    else:
        kind_of(tournament).before_start(tournament)


def _move_on(tournament: Tournament) -> None:
    if tournament.status == Status.RUNNING:
        kind_of(tournament).move_on(tournament)


@transaction.atomic
def pause(tournament: Tournament, *, by: Player) -> Tournament:
    """Stop new matches from starting. Matches in play are played to the end."""
    tournament = _lock_to_direct(tournament, "paused", (Status.RUNNING,), by=by)
    tournament.status = Status.PAUSED
    tournament.save(update_fields=["status"])
    tournament.unfinished_matches().filter(queued=True).update(queued=False)
    return tournament


@transaction.atomic
def resume(tournament: Tournament, *, by: Player) -> Tournament:
    tournament = _lock_to_direct(tournament, "resumed", (Status.PAUSED,), by=by)
    tournament.status = Status.RUNNING
    tournament.save(update_fields=["status"])
    tournament.unfinished_matches().filter(status=Match.Status.WAITING).update(queued=True)
    enqueue(admit)
    _move_on(tournament)
    return tournament


@transaction.atomic
def cancel(tournament: Tournament, *, by: Player, reason: str = "") -> Tournament:
    """Cancel a tournament. Its results stay readable, but no longer count in its season."""
    tournament = _lock_to_direct(tournament, "cancelled", Tournament.UNFINISHED, by=by)
    for match in tournament.unfinished_matches():
        abandon(match, "Its tournament was cancelled.")
    call_off(tournament, reason or "A director cancelled it.")
    return tournament


def finish(tournament: Tournament) -> None:
    """End a locked tournament whose results are all in."""
    tournament.status, tournament.ended_at = Status.FINISHED, timezone.now()
    tournament.save(update_fields=["status", "ended_at"])
    status_settled.send(Tournament, tournament=tournament)


def call_off(tournament: Tournament, reason: str) -> None:
    season_changed.send(Tournament, tournament=tournament, out_of=tournament.counting_season_id, into=None)
    tournament.status, tournament.ended_at = Status.CANCELLED, timezone.now()
    tournament.end_reason = reason[:200]
    tournament.save(update_fields=["status", "ended_at", "end_reason"])
    tournament.note_revision()
    status_settled.send(Tournament, tournament=tournament)


def _lock_to_direct(tournament: Tournament, done: str, allowed: tuple[str, ...], *, by: Player) -> Tournament:
    tournament = lock(tournament)
    check_directs(tournament, by=by)
    if tournament.status not in allowed:
        detail = (
            f"This tournament is {tournament.status}; only one that is {' or '.join(allowed)} can be {done}."
        )
        raise ConflictError(detail, code="wrong_status")
    return tournament
