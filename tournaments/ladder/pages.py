"""The ladder's page."""

from itertools import zip_longest
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.web.pages import page
from games.web.reading import read
from tournaments.events.scales import DEFAULT_SCALE, SCALES
from tournaments.standings.pages.charts import interval_bars


def ladder_rows(request: HttpRequest, *, most: int | None = None, **query: object) -> list[Any]:
    """Settled ratings first. A provisional one would squeeze the bars of the rest, so it has none."""
    rows = sorted(read(request, "ladder/", top=most, **query)["results"], key=lambda row: row["provisional"])
    settled = [row for row in rows if not row["provisional"]]
    return list(zip_longest(rows, interval_bars(settled, "rating")))


@page
def ladder(request: HttpRequest) -> HttpResponse:
    scale = request.GET.get("scale", DEFAULT_SCALE)
    context = {
        "rows": ladder_rows(request, scale=scale, by=request.GET.get("by")),
        "scale": scale,
        "scales": SCALES,
        "schedules": read(request, "schedules/", limit=10)["results"],
    }
    return render(request, "ladder/ladder.html", context)
