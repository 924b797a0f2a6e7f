"""The queue of analyses of finished matches. One batch runs at a time, and waiting play comes first.

To use it, call `add`, and send what `take_due` returns to a task. The task calls `finish` for each match that
it has done, and then `hand_back` for the batch.
"""

import random
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bots.review.models.analysis import OwedAnalysis
from games.play.models.match import Match
from games.play.services.locks import hold_lock

LUCK = "luck"
REVIEW = "review"
"""This kind is a review that somebody may be waiting for."""
BACKLOG = "backlog"
"""This kind is a review of a match between bots, or of an old match."""

BATCH = 25
BATCH_DURING_PLAY = 2
TIME_TO_RUN = timedelta(seconds=90)
MOST_WAIT = timedelta(seconds=20)

MatchIds = Iterable[UUID | str]


def add(kind: str, match_ids: MatchIds) -> None:
    now = timezone.now()
    rows = [OwedAnalysis(match_id=pk, kind=kind, due_at=now) for pk in match_ids]
    OwedAnalysis.objects.bulk_create(rows, ignore_conflicts=True)


def queued(kind: str, match_ids: MatchIds) -> QuerySet[OwedAnalysis]:
    return OwedAnalysis.objects.filter(kind=kind, match__in=match_ids)


def play_is_waiting() -> bool:
    """Return whether ranked matches are queued for the processes that analyses also use."""
    return Match.objects.filter(queued=True, ranked=True, lane=Match.Lane.COMPUTE).exists()


def review_is_overdue() -> bool:
    """Return whether a requested review has waited too long. Otherwise an arena could delay it for hours."""
    waited = OwedAnalysis.objects.filter(kind=REVIEW, due_at__lt=timezone.now() - MOST_WAIT)
    return bool(settings.MAKE_REVIEWS) and waited.exists()


def take_due(kind: str, size: int | None = None) -> list[str]:
    """Claim and return the next batch of match ids. It is empty while another batch is running."""
    waiting = OwedAnalysis.objects.filter(kind=kind)
    if not waiting.exists():
        return []
    with transaction.atomic():
        hold_lock("analysis")
        now = timezone.now()
        # Another batch is running. A row due even later was dated before the system clock was set back.
        if OwedAnalysis.objects.filter(due_at__gt=now, due_at__lt=now + 2 * TIME_TO_RUN).exists():
            return []
        size = size or (BATCH_DURING_PLAY if play_is_waiting() else BATCH)
        accounts = list(waiting.values_list("match__account", flat=True).distinct())
        if not accounts:  # A worker finished the last waiting match while we waited for the lock.
            return []
        # Pick an account at random, so that one account's backlog does not delay the others.
        theirs = waiting.filter(match__account=random.choice(accounts)).order_by("due_at")
        batch = list(theirs.values_list("match", flat=True)[:size])
        queued(kind, batch).update(due_at=now + TIME_TO_RUN)
    return [str(pk) for pk in batch]


def finish(kind: str, match_ids: MatchIds) -> None:
    """Take the matches off the queue. Call this in the transaction that stores the results."""
    queued(kind, match_ids).delete()


def hand_back(kind: str, match_ids: MatchIds) -> None:
    """Let the unfinished matches of a batch be claimed again at once."""
    queued(kind, match_ids).update(due_at=timezone.now())
