from contextlib import suppress

from celery import shared_task

from bots.kinds.thinking import StoppingError
from bots.workshop.services import checks


@shared_task(name="bots.tasks.run_check")
def run_check(check_id: int) -> None:
    with suppress(StoppingError):
        checks.run_requested(check_id)
