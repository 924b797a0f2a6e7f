from django.conf import settings
from django.core.management import CommandError


def require_broker() -> None:
    if not settings.REDIS_URL:
        raise CommandError(
            "Separate processes need REDIS_URL. To run everything in one, use `sgtmajor serve`."
        )
