"""Measuring the luck of finished matches in the background."""

from celery import shared_task

from bots.review.services import analysis
from games.play.models.match import Match
from games.web.background import enqueue, stopping
from tournaments.standings.services import luck


@shared_task(name="tournaments.tasks.measure_luck")
def measure_luck(match_ids: list[str]) -> None:
    luck.measure(match_ids)
    if not stopping.is_set() and not analysis.play_is_waiting():
        queue_due()


def queue_due() -> None:
    if batch := luck.take_due():
        enqueue(measure_luck, batch, queue=Match.Lane.COMPUTE.value)
