"""What the holder of an invitation may learn of its match."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.matches import visible_matches
from games.play.services.seats import invited_seat


@dataclass(frozen=True)
class InvitationFate:
    """These are the reasons why an invitation cannot be used to take a seat."""

    may_watch: bool
    was_issued: bool = False
    match_ended: bool = False
    called_off: bool = False
    reason: str = ""


def open_seat_for(match_id: UUID, invitation: str) -> Seat | None:
    """Return the seat that this invitation can still take."""
    if not invitation:
        return None
    seats = Seat.objects.filter(match=match_id, match__status=Match.Status.WAITING)
    return invited_seat(list(seats), invitation)


def invitation_fate(viewer: Player | None, match_id: UUID, invitation: str) -> InvitationFate:
    """Return what became of an invitation.

    Only a genuine invitation reveals anything about a private match.
    """
    may_watch = visible_matches(viewer).filter(pk=match_id).exists()
    seat = Seat.objects.filter(
        Q(invitation=invitation) | Q(used_invitation=invitation), match=match_id
    ).first()
    if seat is None:
        return InvitationFate(may_watch)
    if seat.match.status == Match.Status.ABANDONED:
        return InvitationFate(may_watch=False, was_issued=True, called_off=True, reason=seat.match.end_reason)
    return InvitationFate(may_watch, was_issued=True, match_ended=seat.match.has_ended)
