"""Measuring finished matches' luck."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from uuid import UUID

from django.conf import settings
from django.db import transaction

from bots.house.luck import match_luck
from bots.kinds import thinking
from bots.review.services import analysis
from games.play.models.round import Round
from games.rules.scorecard import RoundResult
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.standings.queries.results import lines_of
from tournaments.standings.services import tallies

logger = logging.getLogger(__name__)


def take_due() -> list[str]:
    return (
        analysis.take_due(analysis.LUCK) if settings.MEASURE_LUCK and not analysis.review_is_overdue() else []
    )


def measure(match_ids: Sequence[str]) -> None:
    owed = TableMatch.objects.filter(pk__in=analysis.queued(analysis.LUCK, match_ids).values("match"))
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
    analysis.hand_back(analysis.LUCK, match_ids)


@transaction.atomic
def _save(tournament_id: int, lucks: dict[UUID, list[float] | None]) -> None:
    tournament = lifecycle.lock(Tournament(pk=tournament_id))
    results = Result.objects.filter(match__in=lucks, current=True)
    before = lines_of(results)
    changed = list(results.filter(seat__isnull=False))
    for result in changed:
        if result.match_id and result.seat is not None and (luck := lucks[result.match_id]):
            result.luck = luck[result.seat]
    Result.objects.bulk_update(changed, ["luck"])
    analysis.finish(analysis.LUCK, lucks)
    tallies.count(tournament, lines_of(results), replacing=before)
