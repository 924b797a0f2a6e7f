"""The periodic tasks, which span the features. Importing this module registers every task of the app.

A task only does the work that the database shows to be waiting, so it may safely run twice or be lost.
"""

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from bots.driving.services import admission
from bots.driving.tasks import drive
from bots.review.services import reviews
from bots.review.tasks import review
from bots.workshop.services import checks, log
from bots.workshop.tasks import run_check
from games.accounts.services.limits import forget_expired_uses
from games.play.models.match import Match
from games.play.services import clocks, leases, matches
from games.web.background import enqueue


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
    """Delete what has expired, and do whatever else needs doing only once a minute."""
    log.prune()
    reviews.drop_outdated()
    matches.abandon_forgotten()
    forget_expired_uses()
    SessionStore.clear_expired()
    checks.retry_failed()
