"""Measuring finished matches' luck, one batch at a time and behind any play that is waiting."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bots import thinking
from bots.strategies.luck import match_luck
from games.models import Match, Round
from games.rules.scorecard import RoundResult
from games.services.clocks import take_turn
from tournaments.models import Result, TableMatch, Tournament
from tournaments.services import lifecycle, tallies

logger = logging.getLogger(__name__)

BATCH = 25
BATCH_DURING_PLAY = 2
TIME_TO_MEASURE = timedelta(seconds=90)


def play_is_waiting() -> bool:
    """House bots' matches use the same processes."""
    return Match.objects.filter(queued=True, ranked=True, lane=Match.Lane.COMPUTE).exists()


def take_due() -> list[str]:
    """The next batch of matches, or none while another batch is out."""
    now = timezone.now()
    owed = TableMatch.objects.filter(luck_due_at__isnull=False)
    if not settings.MEASURE_LUCK or not owed.exists():
        return []
    with transaction.atomic():
        take_turn("luck")
        if owed.filter(luck_due_at__gt=timezone.now()).exists():
            return []
        size = BATCH_DURING_PLAY if play_is_waiting() else BATCH
        batch = list(owed.order_by("luck_due_at").values_list("pk", flat=True)[:size])
        owed.filter(pk__in=batch).update(luck_due_at=now + TIME_TO_MEASURE)
    return [str(pk) for pk in batch]


def measure(match_ids: Sequence[str]) -> None:
    owed = TableMatch.objects.filter(pk__in=match_ids, luck_due_at__isnull=False)
    rounds = defaultdict(list)
    columns = ("match", "dealer", "trump", "targets", "tricks_won", "scores")
    for match, dealer, trump, *counts in Round.objects.filter(match__in=match_ids).values_list(*columns):
        rounds[match].append(RoundResult(dealer, trump or None, *counts))
    measured: defaultdict[int, dict[UUID, list[float] | None]] = defaultdict(dict)
    for link in owed.select_related("match"):
        try:
            luck = thinking.bulk.run(match_luck, link.match.rules, link.match.seed, rounds[link.pk])
        except (thinking.StoppingError, BrokenProcessPool):
            break
        except Exception:
            logger.exception("Could not measure the luck of match %s; it counts unadjusted.", link.pk)
            luck = None
        measured[link.tournament_id][link.pk] = luck
    for tournament_id, lucks in measured.items():
        _save(tournament_id, lucks)
    owed.update(luck_due_at=timezone.now())


@transaction.atomic
def _save(tournament_id: int, lucks: dict[UUID, list[float] | None]) -> None:
    tournament = lifecycle.lock(Tournament(pk=tournament_id))
    results = Result.objects.filter(match__in=lucks, current=True)
    before, rated_before = tallies.lines_of(results), tallies.lines_of(results.filter(rated=True))
    changed = list(results.filter(seat__isnull=False))
    for result in changed:
        if result.match_id and result.seat is not None and (luck := lucks[result.match_id]):
            result.luck = luck[result.seat]
    Result.objects.bulk_update(changed, ["luck"])
    TableMatch.objects.filter(pk__in=lucks).update(luck_due_at=None)
    tallies.count(tournament, tallies.lines_of(results), replacing=before)
    tallies.rate(tournament, tallies.lines_of(results.filter(rated=True)), replacing=rated_before)
