from celery import shared_task
from django.conf import settings

from games.notifications import services
from games.notifications.models import Destination
from games.notifications.sending import http, mail, outbox
from games.play.services.reminders import remind_of_turns
from games.web.background import enqueue


@shared_task
def sweep() -> None:
    """Start sending whatever is due. Mail has a task of its own, so that a slow server delays no push."""
    remind_of_turns()
    if outbox.due(*http.KINDS).exists():
        enqueue(send_by_http)
    if settings.SENDS_EMAIL and outbox.due(Destination.Kind.EMAIL).exists():
        enqueue(send_by_mail)


@shared_task
def send_by_http() -> None:
    http.send_due()


@shared_task
def send_by_mail() -> None:
    mail.send_due()


@shared_task
def prune() -> None:
    services.prune()
