"""The records of finished matches."""

import json
from collections.abc import Iterator

from django.db.models import Q, QuerySet

from games.play.models.match import Match
from games.play.services.progress import check_not_pruned
from games.rules.record import Record, build_record
from games.web.background import release_connection
from games.web.refusals import ConflictError


def record_of_match(match: Match) -> Record:
    if match.status != Match.Status.FINISHED:
        raise ConflictError(
            f"This match is {match.status}; only a finished one has a record.", code="not_finished"
        )
    check_not_pruned(match)
    players = [str(seat.player) for seat in match.seats.all()]
    rounds = [played.document() for played in match.rounds.all()]
    record = build_record(match.rules, players, match.seed or None, rounds, match.totals, match.winners)
    return record | {"match": str(match.pk), "seed_hash": match.seed_hash}


def record_lines(matches: QuerySet[Match], batch_size: int = 50) -> Iterator[str]:
    """Yield the records as JSON Lines, in the order in which the matches ended.

    The database connection is released between batches, so that a slow reader does not hold one.
    """
    finished = matches.filter(status=Match.Status.FINISHED, pruned_at=None).order_by("ended_at", "pk")
    finished = finished.prefetch_related("rounds", "seats__player")
    after = Q()
    while batch := list(finished.filter(after)[:batch_size]):
        release_connection()
        yield "".join(json.dumps(record_of_match(match), separators=(",", ":")) + "\n" for match in batch)
        last = batch[-1]
        after = Q(ended_at__gt=last.ended_at) | Q(ended_at=last.ended_at, pk__gt=last.pk)
