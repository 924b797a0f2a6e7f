"""A night's penalties, as one viewer may see them. The fields have the API's names."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.events.access import visible_penalties
from tournaments.events.models.result import Penalty
from tournaments.events.queries.tournaments import TournamentInfo


@dataclass(frozen=True)
class PenaltyInfo:
    id: int
    entry: int
    name: str
    shown_name: str
    sitting: int | None
    points: int
    reason: str
    offence: int | None
    author: Player | None
    created_at: datetime
    cancelled_at: datetime | None
    cancelled_by: Player | None
    cancel_reason: str
    imported: bool


def list_penalties(viewer: Player | None, night: TournamentInfo) -> QuerySet[Penalty]:
    penalties = visible_penalties(viewer, night.model)
    return penalties.select_related("entry__player", "sitting", "author", "cancelled_by")


def describe_penalty(night: TournamentInfo, penalty: Penalty) -> PenaltyInfo:
    return PenaltyInfo(
        id=penalty.pk,
        entry=penalty.entry_id,
        name=penalty.entry.player.name,
        shown_name=night.names.of(penalty.entry.player),
        sitting=penalty.sitting.number if penalty.sitting else None,
        points=penalty.points,
        reason=penalty.reason,
        offence=penalty.offence_id,
        author=penalty.author,
        created_at=penalty.created_at,
        cancelled_at=penalty.cancelled_at,
        cancelled_by=penalty.cancelled_by,
        cancel_reason=penalty.cancel_reason,
        imported=penalty.imported,
    )
