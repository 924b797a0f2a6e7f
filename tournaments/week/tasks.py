"""Planning clubs' next nights, and sending their reminders."""

from celery import shared_task

from tournaments.week.services import news, planning


@shared_task
def plan_next(club_id: int) -> None:
    planning.plan_all(club_id)


@shared_task
def sweep() -> None:
    planning.plan_all()
    news.remind_members()
    news.remind_directors()
