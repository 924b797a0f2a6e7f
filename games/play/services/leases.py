"""A lease lets one worker at a time hold a match. It lapses unless it is renewed.

`Match.fence` rises whenever the match changes hands, and a save with an old fence is refused, so a worker
that has lost its lease can do no harm.
"""

import logging
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.play import sql
from games.play.models.match import Match
from games.play.services import clocks
from games.play.services.matches import abandon
from games.play.services.progress import LEASE, RESEND_AFTER, StaleMatchError

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5


@transaction.atomic
def claim(match_id: UUID | str) -> Match | None:
    """Lease and return a match in which a worker must move, or a move is overdue.

    Return None if another worker holds the match.
    """
    now = timezone.now()
    match = sql.lock_match(UUID(str(match_id)))
    if match is None or match.due_at is None or (match.lease_until and match.lease_until > now):
        return None
    if match.awaiting_id and (match.deadline is None or match.deadline >= clocks.web_last_up()):
        return None
    if match.attempts >= MOST_ATTEMPTS:
        logger.error("Match %s is set aside: %d workers took it and made no move.", match.pk, match.attempts)
        abandon(match, "Set aside: it stopped its worker again and again.")
        return None
    until = now + LEASE
    held = {"fence": match.fence + 1, "attempts": match.attempts + 1, "lease_until": until, "due_at": until}
    sql.update_row(Match, {"id": match.pk}, held)
    vars(match).update(held)
    return match


def renew(match: Match) -> None:
    until = timezone.now() + LEASE
    if not Match.objects.filter(pk=match.pk, fence=match.fence).update(lease_until=until, due_at=until):
        raise StaleMatchError
    match.lease_until = match.due_at = until


def release(match: Match) -> None:
    """Give up a lease without counting a failed attempt, as when shutting down."""
    held = Match.objects.filter(pk=match.pk, fence=match.fence)
    held.update(lease_until=None, due_at=timezone.now(), attempts=0, fence=match.fence + 1)


@transaction.atomic
def take_due() -> list[tuple[UUID, str]]:
    """Return the id and lane of each match that needs a worker, and postpone offering it again."""
    now = timezone.now()
    due = Match.objects.filter(Q(awaiting=None) | Q(deadline__lt=clocks.web_last_up()), due_at__lt=now)
    found = list(
        due.select_for_update(skip_locked=True, no_key=True)
        .order_by("due_at")
        .values_list("pk", "lane")[:500]
    )
    if found:
        Match.objects.filter(pk__in=[pk for pk, _ in found]).update(due_at=now + RESEND_AFTER)
    return found
