"""The context that every template gets."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from games.accounts.authentication import viewer
from sgtmajor.site.queries import header_counts


def visitor(request: HttpRequest) -> dict[str, Any]:
    return {
        "me": SimpleLazyObject(lambda: viewer(request)),
        "header_counts": SimpleLazyObject(lambda: header_counts(viewer(request))),
        "sign_up_open": settings.SIGN_UP_OPEN,
        "sends_email": settings.SENDS_EMAIL,
        "footer": settings.FOOTER,
        "guests_allowed": settings.GUESTS_ALLOWED,
    }
