"""Moving tournaments on in the background."""

from typing import Any
from uuid import UUID

from celery import shared_task
from django.dispatch import receiver

from games.play.models.match import Match
from games.play.signals import match_advanced
from games.web.background import enqueue
from tournaments.events.services import lifecycle, played_matches


@shared_task(name="tournaments.tasks.advance")
def advance(tournament_id: int) -> None:
    lifecycle.advance(tournament_id)


@shared_task(name="tournaments.tasks.collect")
def collect(match_id: str) -> None:
    for tournament_id in (
        played_matches.uncollected().filter(pk=UUID(match_id)).values_list("tournament", flat=True)
    ):
        lifecycle.advance(tournament_id)


def queue_due() -> None:
    for tournament_id in lifecycle.due():
        enqueue(advance, tournament_id)


@receiver(match_advanced)
def _take_the_result(match: Match, **kwargs: Any) -> None:
    # Matches among house bots end many times a second, and the sweep collects them together far more cheaply.
    is_swept = match.lane in (Match.Lane.COMPUTE, Match.Lane.SPARE)
    if match.ranked and match.status == Match.Status.FINISHED and not is_swept:
        enqueue(collect, str(match.pk))
