"""The ladder's page."""

from collections.abc import Sequence
from itertools import zip_longest

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.web.pages import page, paginate
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.ladder.rating import pairing
from tournaments.ladder.terms import chosen_preset, main_preset, think_ms
from tournaments.standings.pages.charts import Bar, interval_bars
from tournaments.standings.queries.rows import Row

ROWS_ON_A_PAGE = 100


def with_bars(rows: Sequence[Row]) -> list[tuple[Row, Bar | None]]:
    """Put settled ratings first, each with its bar. A provisional rating's bar would dwarf the others."""
    settled = [row for row in rows if not row.provisional]
    return list(zip_longest(sorted(rows, key=lambda row: row.provisional), interval_bars(settled)))


@page
def ladder(request: HttpRequest) -> HttpResponse:
    preset = chosen_preset(request.GET.get("preset"), request.GET.get("scale")) or main_preset()
    listing = paginate(request, sorted(ladder_rows(preset), key=lambda row: row.provisional), ROWS_ON_A_PAGE)
    context = {
        "rows": with_bars(listing.results),
        "listing": listing,
        "preset": preset,
        "presets": settings.LADDER_PRESETS,
        "is_playing": settings.PLAY_LADDER,
        "think_ms": think_ms(),
        "pairing": pairing,
    }
    return render(request, "ladder/ladder.html", context)
