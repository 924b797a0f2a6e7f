"""A match and its rematches, with the running score that their players keep."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db.models import Q

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.rules.cards import SEATS


@dataclass(frozen=True)
class RematchOffer:
    match: UUID
    status: str
    accepted: list[bool]
    declined: bool


@dataclass(frozen=True)
class RunningScore:
    matches: int
    wins: list[int]
    totals: list[int]
    offer: RematchOffer | None


@dataclass(frozen=True)
class Series:
    """A match with its rematches. The players can vary, since someone who declines may be replaced."""

    match: Match
    matches: list[Match]
    """Every match of the series, oldest first, with its seats loaded."""

    @classmethod
    def of(cls, match: Match) -> Self:
        first = series_id(match)
        every = Match.objects.filter(Q(pk=first) | Q(series=first)).order_by("created_at")
        matches = list(every.prefetch_related("seats"))
        return cls(matches[matches.index(match)], matches)

    @property
    def finished(self) -> list[Match]:
        """Return the finished matches in the series that had the same three players as this match."""
        same = (each for each in self.matches if _lineup(each) == _lineup(self.match))
        return [each for each in same if each.status == Match.Status.FINISHED]

    @property
    def wins(self) -> list[int]:
        """Return each seat's number of wins, shared ones included."""
        finished = self.finished
        return [sum(seat in each.winners for each in finished) for seat in SEATS]

    @property
    def totals(self) -> list[int]:
        finished = self.finished
        return [sum(each.totals[seat] for each in finished) for seat in SEATS]

    def seat_of(self, player: Player) -> Seat | None:
        """Return the player's own seat, or else the seat of one of their bots."""
        seats = [seat for seat in self.match.seats.all() if seat.player and player.speaks_for(seat.player)]
        return min(seats, key=lambda seat: seat.player != player, default=None)

    def next_seat(self, seat: Seat) -> Seat | None:
        """Return the same seat in an unfinished rematch, if it is open or still this player's."""
        unfinished = (each for each in self.matches if not each.has_ended and each != self.match)
        places = [each.seats.all()[seat.index] for each in unfinished]
        return next((place for place in places if place.player_id in (seat.player_id, None)), None)


def running_score(viewer: Player | None, match: Match) -> RunningScore:
    """Return the score over a match and its rematches, with any rematch that has a seat for the viewer."""
    series, offer = Series.of(match), None
    seat = series.seat_of(viewer) if viewer else None
    if seat and (offered := series.next_seat(seat)):
        accepted = [each.accepted for each in offered.match.seats.all()]
        offer = RematchOffer(offered.match_id, offered.match.status, accepted, offered.player_id is None)
    return RunningScore(len(series.finished), series.wins, series.totals, offer)


def series_id(match: Match) -> UUID:
    return match.series or match.pk


def _lineup(match: Match) -> list[int | None]:
    return [seat.player_id for seat in match.seats.all()]
