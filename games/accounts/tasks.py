import logging

from celery import shared_task

from games.accounts.services import resets

logger = logging.getLogger(__name__)


@shared_task
def send_reset_links(handle_or_address: str, origin: str) -> None:
    """Send reset links. A lost task is not retried, since the person can ask again."""
    try:
        resets.send_links(handle_or_address, origin)
    except OSError as error:
        logger.error("Could not send e-mail (%s). Check EMAIL_URL.", type(error).__name__)
