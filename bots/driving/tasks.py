"""Starting matches, and playing the moves that are a worker's to make."""

from typing import Any

from celery import shared_task
from django.dispatch import receiver

from bots.driving.services import admission, driver
from games.play.models.match import Match
from games.play.signals import match_advanced
from games.web.background import enqueue


@shared_task(name="bots.tasks.drive")
def drive(match_id: str) -> None:
    driver.drive(match_id)


@shared_task(name="bots.tasks.admit")
def admit(unless_busy: bool = False) -> None:
    admission.admit(unless_busy=unless_busy)


@receiver(match_advanced)
def _wake_a_worker(match: Match, **kwargs: Any) -> None:
    if match.awaits_worker:
        enqueue(drive, str(match.pk), queue=str(match.lane))
    elif match.has_ended and match.kind == Match.Kind.PLAYED:
        # House bots end matches so fast that it is enough to refill their tables after one match in eight.
        if match.lane != Match.Lane.COMPUTE:
            enqueue(admit)
        elif match.pk.int % 8 == 0:
            enqueue(admit, True)
