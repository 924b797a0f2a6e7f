"""Saying whether you are coming, and checking in those who said so."""

from django.db import transaction

from games.accounts.models import Player
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs.models.club import Member
from tournaments.clubs.services import clubs
from tournaments.clubs.services.members import accept
from tournaments.events.access import check_directs
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries
from tournaments.nights.services import guards
from tournaments.week.models import Reply
from tournaments.week.queries.replies import active_members, answers_to, takes_replies
from tournaments.week.queries.usual_night import nights_of


@transaction.atomic
def answer(night: Tournament, coming: bool, *, number: int | None = None, by: Player) -> None:
    """Store the caller's answer or, for a director, that of the member with this number."""
    if number is not None:
        check_directs(night, by=by)
    night = _lock(night)
    members = active_members(night.club_id)
    member = (members.filter(player=by) if number is None else members.filter(number=number)).first()
    if member is None and number is None:
        raise ForbiddenError("Only the club's members answer. Others can enter the night.", code="not_member")
    if member is None:
        raise InvalidError("No member has that number.", code="unknown_number", attr="number")
    if not takes_replies(night):
        raise ConflictError("This night has begun, or is over. Tell a director instead.", code="too_late")
    Reply.objects.update_or_create(tournament=night, member=member, defaults={"coming": coming})
    if coming and member.player == by:
        accept(night.club_id, by=by)
    entry = night.entries.filter(player=member.player).first()
    if entry and not entry.withdrawn_at and not coming:
        entries.withdraw(entry, by=by)
    elif entry and entry.withdrawn_at and coming:
        entries.check_room(night.entries.filter(withdrawn_at=None).count(), arena=False)
        night.entries.filter(pk=entry.pk).update(withdrawn_at=None, checked_in=False)


@transaction.atomic
def check_in_members(night: Tournament, *, unanswered_too: bool, by: Player) -> None:
    """Enter and check in everyone who is coming and, with `unanswered_too`, members who have not answered."""
    check_directs(night, by=by)
    night = _lock(night)
    guards.check_unfinished(night)
    answers = answers_to(night)
    members = active_members(night.club_id).values_list("player", flat=True)
    chosen = {player for player in members if answers.get(player, unanswered_too)}
    new = chosen - set(night.entries.values_list("player", flat=True))
    standing = night.entries.filter(withdrawn_at=None)
    if new:
        entries.check_room(standing.count() + len(new) - 1, arena=False)
    Entry.objects.bulk_create(Entry(tournament=night, player_id=player) for player in sorted(new))
    chosen |= {player for player, coming in answers.items() if coming}
    standing.filter(player__in=chosen).update(checked_in=True, waiting=False)


def withdraw_from_planned_nights(member: Member) -> None:
    """Withdraw a leaving member from the club's undrawn nights, except where they have checked in.

    The caller holds the club's lock.
    """
    planned = nights_of(member.club).filter(status=Tournament.Status.OPEN, sittings=None)
    for entry in member.player.entries.filter(tournament__in=planned, checked_in=False).order_by(
        "tournament"
    ):
        entries.withdraw(entry, by=member.player)


def _lock(night: Tournament) -> Tournament:
    """Lock the club as well as the night, so that no member leaves or is merged meanwhile."""
    if night.club is None:
        raise ConflictError(f"{night} belongs to no club, so it has no members.", code="no_club")
    clubs.lock(night.club)
    return guards.lock_night(night)
