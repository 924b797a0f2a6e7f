"""Each task only looks at the database and does what is owed there, so any may run twice or be lost."""

from celery import shared_task


@shared_task
def sweep() -> None:
    """Find due schedules and tournaments, and ended matches that have no results or no luck yet."""
