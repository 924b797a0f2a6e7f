from celery import shared_task

from bots.review.services import reviews


@shared_task(name="bots.tasks.review")
def review(match_id: str) -> None:
    reviews.make(match_id)
