"""Points lost a round over many matches. Only those that the viewer may see go into any figure."""

from typing import Any

from django.db.models import QuerySet

from bots.review.evaluation.breakdown import breakdown
from bots.review.models.review import SeatReview
from bots.workshop.models.bot import Version
from bots.workshop.models.log import Call
from games.accounts.models import Player
from games.play.access import match_access
from games.play.queries.shared_deals import dealt_elsewhere

MOST_MATCHES = 100
WORST_POSITIONS = 5


def of_player(player: Player, *, viewer: Player | None) -> dict[str, Any]:
    """Over their latest reviewed matches, and in each of those, newest first."""
    rows = _latest(SeatReview.objects.filter(seat__player=player), viewer)
    results = [
        {
            "match": row["seat__match"],
            "seat": row["summary"]["seat"],
            "ended_at": row["seat__match__ended_at"],
            **_figures([row]),
        }
        for row in rows
    ]
    return {**_figures(rows), "results": results}


def of_version(version: Version, *, viewer: Player | None) -> dict[str, Any]:
    """With its worst positions and, for the bot's owner, whatever it noted there that is still logged."""
    rows = _latest(SeatReview.objects.filter(seat__pin__version=version), viewer)
    mistakes = [
        {**mistake, "match": row["seat__match"], "note": None}
        for row in rows
        if not row["seat__match__pruned_at"]  # Its figures count, but it can no longer be replayed.
        for mistake in row["summary"]["costliest"]
    ]
    worst = sorted(mistakes, key=lambda mistake: -mistake["loss"])[:WORST_POSITIONS]
    if worst and viewer and version.bot.player.owner_id == viewer.pk:
        _add_notes(version, worst)
    return {"bot_version": version.number, "label": version.label, **_figures(rows), "worst": worst}


def _latest(reviews: QuerySet[SeatReview], viewer: Player | None) -> list[Any]:
    visible = reviews.filter(seat__match__in=match_access(viewer).matches().exclude(dealt_elsewhere()))
    rows = visible.values(
        "summary", "rough", "seat__match", "seat__match__ended_at", "seat__match__pruned_at"
    )
    return list(rows.order_by("-seat__match__ended_at", "pk")[:MOST_MATCHES])


def _figures(rows: list[Any]) -> dict[str, Any]:
    return {**breakdown([row["summary"] for row in rows]), "rough": any(row["rough"] for row in rows)}


def _add_notes(version: Version, mistakes: list[dict[str, Any]]) -> None:
    calls = Call.objects.filter(bot=version.bot_id, match__in=[mistake["match"] for mistake in mistakes])
    noted = calls.exclude(note="").order_by("pk").values_list("match", "match_version", "note")
    notes = {(match, match_version): note for match, match_version, note in noted}
    for mistake in mistakes:
        mistake["note"] = notes.get((mistake["match"], mistake["version"]))
