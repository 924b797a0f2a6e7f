"""What a contest's terms mean for one viewer."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError, ForbiddenError
from tournaments.contests.models import Extension
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.events.access import check_directs, directs
from tournaments.events.models.event import EntryRule
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


@dataclass(frozen=True)
class OwnTerms:
    """These terms say whether the viewer may still enter or withdraw a bot."""

    refusal: str = ""
    has_room: bool = True
    closed: bool = False


def own_terms(viewer: Player | None, contest: Tournament | Schedule) -> OwnTerms:
    if viewer is None or not viewer.has_account:
        return OwnTerms()
    if isinstance(contest, Schedule):
        entered = contest.entrants.filter(owner=viewer, bot__retired_at=None).count
    else:
        entered = contest.entries.filter(player__owner=viewer, withdrawn_at=None).count
    refusal = why_owner_is_refused(contest, viewer)
    return OwnTerms(
        refusal=refusal.detail if refusal else "",
        has_room=contest.entries_per_owner is None or entered() < contest.entries_per_owner,
        closed=Deadlines(contest).have_closed(viewer.pk),
    )


def list_extensions(viewer: Player, contest: Tournament | Schedule) -> QuerySet[Extension]:
    """Return who has been given more time. Anyone but a director is refused."""
    check_directs(contest, by=viewer)
    return contest.extensions.select_related("owner")


def anyone_has_time_left(contest: Tournament | Schedule) -> bool:
    """Return whether the deadline, or any extension of it, is still to come."""
    now = timezone.now()
    if contest.entries_close_at is None:
        return False
    return contest.entries_close_at > now or contest.extensions.filter(entries_close_at__gt=now).exists()


def why_owner_is_refused(
    contest: Tournament | Schedule, owner: Player
) -> ForbiddenError | ConflictError | None:
    if contest.entry != EntryRule.ANYONE and not directs(owner, contest):
        if contest.entry == EntryRule.DIRECTORS:
            return ForbiddenError("Only its directors may enter bots.", code="not_director")
        if not owner.memberships.filter(club=contest.club_id).exists():
            detail = f"Only members of {contest.club} may enter. Ask a director for a joining link."
            return ForbiddenError(detail, code="not_member")
    if Deadlines(contest).have_closed(owner.pk):
        return ConflictError("Entries have closed. A director can give you more time.", code="entries_closed")
    return None
