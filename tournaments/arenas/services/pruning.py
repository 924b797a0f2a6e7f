"""Removing the cards and moves of old arena matches. Results and standings stay."""

import gzip
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import IO
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bots.workshop.models.log import Call
from bots.workshop.services import log
from games.play.models.match import Match
from games.play.models.round import Exchange, Round
from games.play.queries.records import record_lines
from games.play.queries.shared_deals import dealt_elsewhere
from tournaments.events.models.tournament import Tournament

_BATCH = 200


def prunable(ended_before: datetime) -> QuerySet[Match]:
    """Return the old arena matches whose cards and moves can go.

    A match stays if it is hidden, shares a deal still in play, or awaits its results, luck or review.
    """
    return Match.objects.filter(
        ~dealt_elsewhere(),
        status=Match.Status.FINISHED,
        ended_at__lt=ended_before,
        pruned_at=None,
        hidden=False,
        owed_analyses=None,
        table_match__collected=True,
        table_match__tournament__kind=Tournament.Kind.ARENA,
    )


def write_records(ended_before: datetime, file: IO[bytes]) -> list[UUID]:
    """Write the records of the prunable matches as gzipped JSON Lines, and return their ids."""
    written = list(prunable(ended_before).order_by("ended_at").values_list("pk", flat=True))
    with gzip.open(file, "wt") as text:
        for batch in _batches(written):
            text.writelines(record_lines(Match.objects.filter(pk__in=batch)))
    return written


def prune(written: Sequence[UUID], ended_before: datetime) -> int:
    """Prune matches whose records are safe on disk, and return how many.

    It works in small transactions, so that play is not held up.
    """
    pruned = 0
    for batch in _batches(written):
        with transaction.atomic():
            matches = list(prunable(ended_before).filter(pk__in=batch).values_list("pk", flat=True))
            Exchange.objects.filter(round__match__in=matches).delete()
            log.forget(Call.objects.filter(match__in=matches))
            Round.objects.filter(match__in=matches).update(hands=None, kitty=None, moves=[], last_trick=None)
            pruned += Match.objects.filter(pk__in=matches).update(pruned_at=timezone.now())
    return pruned


def _batches(matches: Sequence[UUID]) -> Iterator[Sequence[UUID]]:
    return (matches[start : start + _BATCH] for start in range(0, len(matches), _BATCH))
