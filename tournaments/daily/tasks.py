"""Ending each day, and playing the best house bot at its deal."""

from datetime import date

from celery import shared_task

from games.play.models.match import Match
from games.web.background import enqueue
from tournaments.daily.services import attempts, days


@shared_task(name="tournaments.tasks.play_daily_deal")
def play_daily_deal(when: str) -> None:
    days.play_best_bot(date.fromisoformat(when))


def queue_due() -> None:
    attempts.settle_due()
    for when in days.take_due():
        enqueue(play_daily_deal, when.isoformat(), queue=Match.Lane.COMPUTE.value)
