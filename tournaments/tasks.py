"""The sweep that queues each feature's due work.

Every task reads the database to see what is left to do, so any of them may run twice or be lost.
"""

from celery import shared_task

from tournaments.arenas import tasks as arenas
from tournaments.daily import tasks as daily
from tournaments.events import tasks as events
from tournaments.ladder import tasks as ladder
from tournaments.open_tables.services import call_off_lapsed
from tournaments.standings import tasks as standings


@shared_task
def sweep() -> None:
    for feature in (arenas, daily, events, ladder, standings):
        feature.queue_due()
    call_off_lapsed()
