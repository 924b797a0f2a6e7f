"""The ledger of revokes and other penalties. A line is cancelled, never erased."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import InvalidError
from tournaments.events.access import check_directs
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty
from tournaments.events.models.sitting import Place, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import results_changed
from tournaments.nights.services import guards


@transaction.atomic
def add_penalty(
    tournament: Tournament, *, entry: int, points: int, reason: str, sitting: int | None = None, by: Player
) -> Penalty:
    """Add a penalty. `points` are added to the total as given, and `sitting` is the number of a sitting."""
    tournament = _lock(tournament, by)
    if not points:
        raise InvalidError("A penalty of 0 changes nothing.", code="invalid", attr="points")
    charged = _entry(tournament, entry, "entry")
    during = None if sitting is None else _sitting(tournament, sitting)
    if during and not during.places.filter(entry=charged).exists():
        detail = f"{charged.player.name} was not in sitting {sitting}. Choose another sitting, or none."
        raise InvalidError(detail, code="not_seated", attr="sitting")
    penalty = Penalty.objects.create(
        entry=charged,
        sitting=during,
        points=points,
        reason=reason,
        author=by,
    )
    results_changed.send(Tournament, tournament=tournament)
    return penalty


@transaction.atomic
def record_revoke(
    tournament: Tournament,
    *,
    offender: int,
    harmed: int,
    sitting: int | None = None,
    reason: str = "",
    by: Player,
) -> list[Penalty]:
    """Add and return two penalties: the offender's loss and the harmed player's gain.

    Without `sitting`, they apply to the last table that the two shared.
    """
    tournament = _lock(tournament, by)
    guilty, wronged = _entry(tournament, offender, "offender"), _entry(tournament, harmed, "harmed")
    shared = Place.objects.filter(
        entry=guilty, table__places__entry=wronged, sitting__published_at__isnull=False
    )
    if sitting is not None:
        shared = shared.filter(sitting=_sitting(tournament, sitting))
    place = shared.order_by("sitting__number").last()
    if place is None or guilty == wronged:
        where = "" if sitting is None else f" in sitting {sitting}"
        detail = f"The player harmed must be another player from the offender's table{where}."
        raise InvalidError(detail, code="not_seated", attr="harmed")
    points = tournament.rules.sign * tournament.rules.revoke_points
    line = {"sitting": place.sitting, "reason": reason or "Revoke", "author": by}
    offence = Penalty.objects.create(entry=guilty, points=-points, **line)
    amends = Penalty.objects.create(entry=wronged, points=points, offence=offence, **line)
    results_changed.send(Tournament, tournament=tournament)
    return [offence, amends]


@transaction.atomic
def cancel_penalty(penalty: Penalty, reason: str, *, by: Player) -> None:
    """Cancel a penalty. Cancelling either line of a revoke cancels both."""
    tournament = _lock(penalty.entry.tournament, by)
    offence = penalty.offence_id or penalty.pk
    lines = Penalty.objects.filter(Q(pk=offence) | Q(offence=offence), cancelled_at=None)
    lines.update(cancelled_at=timezone.now(), cancelled_by=by, cancel_reason=reason)
    results_changed.send(Tournament, tournament=tournament)


def _lock(tournament: Tournament, by: Player) -> Tournament:
    check_directs(tournament, by=by)
    return guards.lock_night(tournament)


def _entry(tournament: Tournament, entry_id: int, attr: str) -> Entry:
    entry = tournament.entries.filter(pk=entry_id).first()
    if entry is None:
        raise InvalidError(f"{tournament} has no entry {entry_id}.", code="unknown_entry", attr=attr)
    return entry


def _sitting(tournament: Tournament, number: int) -> Sitting:
    sitting = tournament.sittings.filter(number=number, published_at__isnull=False).first()
    if sitting is None:
        raise InvalidError(f"Sitting {number} is not published.", code="unknown_sitting", attr="sitting")
    return sitting
