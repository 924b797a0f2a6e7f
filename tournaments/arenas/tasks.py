"""Starting scheduled arenas in the background."""

from celery import shared_task

from games.web.background import enqueue
from tournaments.arenas.queries.schedules import due
from tournaments.arenas.services import schedules, waking


@shared_task(name="tournaments.tasks.fire")
def fire(schedule_id: int) -> None:
    schedules.fire(schedule_id)


def queue_due() -> None:
    for schedule_id in due().values_list("pk", flat=True):
        enqueue(fire, schedule_id)
    waking.wake_coming_fields()
