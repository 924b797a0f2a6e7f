"""Each task only looks at the database and does what is owed there, so any may run twice or be lost."""

from contextlib import suppress
from typing import Any

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.dispatch import receiver

from bots.driving.services import admission, driver
from bots.kinds.thinking import StoppingError
from bots.review.services import reviews
from bots.workshop.services import checks, log
from games.accounts.services.limits import forget_expired_uses
from games.play.models.match import Match
from games.play.services import clocks, leases, matches
from games.play.signals import match_advanced
from games.web.background import enqueue


@shared_task
def drive(match_id: str) -> None:
    driver.drive(match_id)


@shared_task
def admit(unless_busy: bool = False) -> None:
    admission.admit(unless_busy=unless_busy)


@shared_task
def run_check(check_id: int) -> None:
    with suppress(StoppingError):
        checks.run_requested(check_id)


@shared_task
def review(match_id: str) -> None:
    reviews.make(match_id)


@shared_task
def sweep() -> None:
    """Find overdue turns, matches that no worker holds, and anything else whose message went astray."""
    for match_id, lane in leases.take_due():
        enqueue(drive, str(match_id), queue=lane)
    for check_id in checks.take_due():
        enqueue(run_check, check_id, queue=Match.Lane.ARENA.value)
    admission.admit(unless_busy=True)
    clocks.beat("sweep")
    clocks.beat("worker")
    if to_review := reviews.take_due():
        enqueue(review, to_review, queue=Match.Lane.COMPUTE.value)


@shared_task
def prune() -> None:
    log.prune()
    reviews.drop_outdated()
    matches.abandon_forgotten()
    forget_expired_uses()
    SessionStore.clear_expired()


@receiver(match_advanced)
def _wake_a_worker(match: Match, **kwargs: Any) -> None:
    if match.awaits_worker:
        enqueue(drive, str(match.pk), queue=str(match.lane))
    elif match.has_ended and match.kind == Match.Kind.PLAYED:
        # House bots end matches so fast that refilling their tables several at a time is soon enough.
        if match.lane != Match.Lane.COMPUTE:
            enqueue(admit)
        elif match.pk.int % 8 == 0:
            enqueue(admit, True)
