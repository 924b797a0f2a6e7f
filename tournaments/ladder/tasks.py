"""Fitting ladders in the background."""

from celery import shared_task

from games.play.models.match import Match
from games.web import revisions
from games.web.background import enqueue
from tournaments.ladder import services


@shared_task(name="tournaments.tasks.fit_ladder")
def fit_ladder(scale: str) -> None:
    services.refit(scale)
    revisions.raise_on_commit(revisions.LISTS)


def queue_due() -> None:
    for scale in services.take_due():
        enqueue(fit_ladder, scale, queue=Match.Lane.COMPUTE.value)
