"""Running the ladders in the background."""

from typing import Any

from celery import shared_task
from django.conf import settings
from django.db.models.signals import post_save
from django.dispatch import receiver

from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Check
from games.play.models.match import Match
from games.play.signals import match_advanced
from games.web.background import enqueue
from tournaments.ladder.services import running


@shared_task(name="tournaments.tasks.fit_ladder")
def run_ladders(cause: str = "") -> None:
    """Attend to the ladders that are due.

    A `cause` means that something has changed, and makes every ladder due.
    """
    if cause:
        running.mark_due()
    for preset in running.due():
        running.attend(preset)


def queue_due() -> None:
    if running.due():
        enqueue(run_ladders, queue=Match.Lane.SPARE.value)


@receiver(match_advanced)
def _take_the_scores(match: Match, **kwargs: Any) -> None:
    if match.lane == Match.Lane.SPARE and match.has_ended:
        enqueue(run_ladders, "match", queue=Match.Lane.SPARE.value)


@receiver(post_save, sender=Bot)
@receiver(post_save, sender=Check)
def _look_at_the_field(instance: Bot | Check, **kwargs: Any) -> None:
    is_news = instance.current_id if isinstance(instance, Bot) else instance.passed is not None
    if settings.PLAY_LADDER and is_news:
        enqueue(run_ladders, "bot", queue=Match.Lane.SPARE.value)
