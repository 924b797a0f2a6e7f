"""How a day's scores are spread, and which players' results a viewer may see by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self
from uuid import UUID

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.clubs.access import clubs_of
from tournaments.clubs.models.club import Member
from tournaments.daily.models import Attempt, ScoreCount

MOST_CLUBMATES = 100


@dataclass(frozen=True)
class Field:
    """The number of ranked players who have each score on one day.

    A player who has not finished has the worst score.
    """

    counts: dict[int, int]

    @classmethod
    def of(cls, day: date) -> Self:
        rows = ScoreCount.objects.filter(day=day, players__gt=0).order_by("score")
        return cls(dict(rows.values_list("score", "players")))

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    def rank_of(self, score: int) -> int:
        return 1 + sum(players for other, players in self.counts.items() if other > score)


@dataclass(frozen=True)
class Standing:
    rank: int
    player: Player
    score: int
    finished: bool
    match: UUID | None
    """The match is given only for a listed player, once the day has ended."""


def listed_attempts(day: date) -> QuerySet[Attempt]:
    """Return the attempts of the players who chose to be in the public list, best first."""
    return _best_first(Attempt.objects.filter(day=day, listed=True))


def clubmates_attempts(viewer: Player | None, day: date) -> list[Attempt]:
    """Return the ranked attempts of the members of the viewer's clubs, best first."""
    if viewer is None:
        return []
    members = Member.objects.filter(club__in=clubs_of(viewer), accepted=True).values("player")
    return list(
        _best_first(Attempt.objects.filter(day=day, ranked=True, player__in=members))[:MOST_CLUBMATES]
    )


def standings(attempts: Iterable[Attempt], field: Field) -> list[Standing]:
    """Return a row for each attempt. Ranks are in the whole field, so an unlisted player leaves a gap."""
    return [
        Standing(
            rank=field.rank_of(attempt.score),
            player=attempt.player,
            score=attempt.score,
            finished=(finished := attempt.status == Attempt.Status.FINISHED),
            match=attempt.match_id if finished and attempt.listed and attempt.day.has_ended else None,
        )
        for attempt in attempts
    ]


def _best_first(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    shown = attempts.filter(player__ban=None, player__is_deleted=False)
    return shown.select_related("player", "day").order_by("-score", "id")
