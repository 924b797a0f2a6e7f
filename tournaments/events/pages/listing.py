"""Lists of tournaments, as events/parts/coming_and_past.html shows them."""

from django.db.models import QuerySet
from django.http import HttpRequest

from games.web.pages import paginate
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import coming, past

_SOONEST, _ALL_TO_COME = 8, 500


def coming_and_past(request: HttpRequest, tournaments: QuerySet[Tournament]) -> dict[str, object]:
    limit = _ALL_TO_COME if request.GET.get("coming") == "all" else _SOONEST
    soonest = list(coming(tournaments)[: limit + 1])
    return {
        "coming": soonest[:limit],
        "more_to_come": len(soonest) > limit,
        "listing": paginate(request, past(tournaments)),
    }
