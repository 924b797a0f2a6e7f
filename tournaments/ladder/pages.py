"""The ladder's page."""

from collections.abc import Sequence
from itertools import zip_longest

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.web.pages import page
from games.web.refusals import InvalidError
from tournaments.arenas.queries.schedules import list_schedules
from tournaments.events.scales import DEFAULT_SCALE, SCALES
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.standings.pages.charts import Bar, interval_bars
from tournaments.standings.queries.rows import Row

_SCHEDULES_SHOWN = 10


def with_bars(rows: Sequence[Row]) -> list[tuple[Row, Bar | None]]:
    """Put settled ratings first, each with its bar. A provisional rating's bar would dwarf the others."""
    settled = [row for row in rows if not row.provisional]
    return list(zip_longest(sorted(rows, key=lambda row: row.provisional), interval_bars(settled)))


@page
def ladder(request: HttpRequest) -> HttpResponse:
    scale = request.GET.get("scale") or DEFAULT_SCALE
    if scale not in SCALES:
        raise InvalidError(
            f"Choose one of these scales: {', '.join(SCALES)}.", code="invalid_choice", attr="scale"
        )
    context = {
        "rows": with_bars(ladder_rows(scale, by_version=request.GET.get("by") == "version")),
        "scale": scale,
        "scales": SCALES,
        "schedules": list_schedules(viewer(request))[:_SCHEDULES_SHOWN],
    }
    return render(request, "ladder/ladder.html", context)
