"""Points lost a round, over the reviewed matches that a viewer may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from bots.review.evaluation.breakdown import Breakdown, breakdown
from bots.review.evaluation.match import Decision, SeatSummary
from bots.review.evaluation.worst import in_proportion
from bots.review.models.review import SeatReview
from bots.workshop.access import owns
from bots.workshop.models.bot import Version
from bots.workshop.models.log import Call
from games.accounts.models import Player
from games.play.access import match_access
from games.play.queries.shared_deals import dealt_elsewhere

MOST_MATCHES = 100
WORST_POSITIONS = 5


class Losses(Breakdown):
    rough: bool


class MatchLosses(Losses):
    match: UUID
    seat: int
    ended_at: datetime | None


class PlayerLosses(Losses):
    results: list[MatchLosses]


class Mistake(Decision):
    match: UUID
    note: str | None
    """What the bot noted with the move. Only its owner is given this, and only while it is logged."""


class VersionLosses(Losses):
    bot_version: int
    label: str
    worst: list[Mistake]


@dataclass(frozen=True)
class _ReviewedSeat:
    summary: SeatSummary
    rough: bool
    match: UUID
    ended_at: datetime | None
    pruned_at: datetime | None


def losses_of_player(viewer: Player | None, player: Player) -> PlayerLosses:
    """Return the player's losses over their latest reviewed matches, and in each match, newest first."""
    seats = _latest(viewer, SeatReview.objects.filter(seat__player=player, seat__borrowed=False))
    results: list[MatchLosses] = [
        {"match": seat.match, "seat": seat.summary["seat"], "ended_at": seat.ended_at, **_losses([seat])}
        for seat in seats
    ]
    return {**_losses(seats), "results": results}


def losses_of_version(viewer: Player | None, version: Version) -> VersionLosses:
    """Return the version's losses over its latest reviewed matches, with its worst mistakes."""
    seats = _latest(viewer, SeatReview.objects.filter(seat__pin__version=version, seat__borrowed=False))
    mistakes: list[Mistake] = [
        {**mistake, "match": seat.match, "note": None}
        for seat in seats
        if not seat.pruned_at  # A pruned match counts in the figures, but can no longer be replayed.
        for mistake in seat.summary["costliest"]
    ]
    losses = _losses(seats)
    worst = in_proportion(mistakes, losses["by_kind"], lambda mistake: mistake)[:WORST_POSITIONS]
    if worst and owns(viewer, version.bot):
        _add_notes(version, worst)
    return {"bot_version": version.number, "label": version.label, **losses, "worst": worst}


def _latest(viewer: Player | None, reviews: QuerySet[SeatReview]) -> list[_ReviewedSeat]:
    visible = reviews.filter(seat__match__in=match_access(viewer).matches().exclude(dealt_elsewhere()))
    rows = visible.order_by("-seat__match__ended_at", "pk").values_list(
        "summary", "rough", "seat__match", "seat__match__ended_at", "seat__match__pruned_at"
    )
    return [_ReviewedSeat(*row) for row in rows[:MOST_MATCHES]]


def _losses(seats: Sequence[_ReviewedSeat]) -> Losses:
    return {**breakdown([seat.summary for seat in seats]), "rough": any(seat.rough for seat in seats)}


def _add_notes(version: Version, mistakes: list[Mistake]) -> None:
    calls = Call.objects.filter(bot=version.bot_id, match__in=[mistake["match"] for mistake in mistakes])
    noted = calls.exclude(note="").order_by("pk").values_list("match", "match_version", "note")
    notes = {(match, match_version): note for match, match_version, note in noted}
    for mistake in mistakes:
        mistake["note"] = notes.get((mistake["match"], mistake["version"]))
