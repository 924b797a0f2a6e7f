"""Standings as standings/parts/standings.html shows them, and the ladder."""

from typing import Any

from django.http import HttpRequest

from games.web.reading import RelayedError, read
from tournaments.standings.pages.charts import interval_bars, interval_ticks, progress_chart
from tournaments.standings.pages.nights import as_ranked, night_columns


def standings_of(request: HttpRequest, route: str) -> dict[str, Any]:
    """Of the tournament or season at `route`. A column that would be all zeros is left out."""
    try:
        standings = read(request, f"{route}standings/", by=request.GET.get("by"))
    except RelayedError as refusal:
        if refusal.code != "results_hidden":
            raise
        return {"hidden": True, "only_bots": True, "rows": []}
    rows, progress = standings["results"], read(request, f"{route}progress/")
    nights = night_columns(progress, rows)
    return {
        **standings,
        "route": f"/api/v1/{route}standings/",
        "rows": list(zip(rows, interval_bars(rows, "adjusted_per_round"), strict=True)),
        "ticks": interval_ticks(rows),
        "only_bots": all(row["kind"] in ("bot", "house") for row in rows),
        "begun": any(row["sittings"] or row["byes"] for row in rows),
        "has_bots": any(row["kind"] == "bot" for row in rows),
        "shows": {
            column: any(row[column] for row in rows)
            for column in (
                "bye_points",
                "missed_points",
                "penalties",
                "interval",
                "luck_measured",
                "fault_points",
            )
        }
        | ({"interval": False} if nights else {}),  # The nights need the room.
        "chart": progress_chart(as_ranked(progress, standings)),
        "nights": nights,
    }
