"""Lists of tournaments, as events/parts/coming_and_past.html shows them."""

from typing import Any

from django.http import HttpRequest

from games.web.reading import read, read_page
from tournaments.events.models.tournament import Tournament

_SOONEST, _ALL_TO_COME = 8, 500


def coming_and_past(request: HttpRequest, **query: object) -> dict[str, Any]:
    limit = _ALL_TO_COME if request.GET.get("coming") == "all" else _SOONEST
    ended = [Tournament.Status.FINISHED, Tournament.Status.CANCELLED]
    return {
        "coming": read(
            request, "tournaments/", status=Tournament.UNFINISHED, order="soonest", limit=limit, **query
        ),
        "listing": read_page(request, "tournaments/", status=ended, order="latest", **query),
    }
