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
class Series:
    """As seen from one of its matches. Someone who declines may be replaced, so the players can vary."""

    match: Match
    matches: list[Match]
    """Oldest first, with their seats."""

    @classmethod
    def of(cls, match: Match) -> Self:
        first = series_id(match)
        every = Match.objects.filter(Q(pk=first) | Q(series=first)).order_by("created_at")
        matches = list(every.prefetch_related("seats"))
        return cls(matches[matches.index(match)], matches)

    @property
    def finished(self) -> list[Match]:
        """Those that the same three played to the end."""
        same = (each for each in self.matches if _lineup(each) == _lineup(self.match))
        return [each for each in same if each.status == Match.Status.FINISHED]

    @property
    def wins(self) -> list[int]:
        """By seat. A shared win counts for each who shares it."""
        finished = self.finished
        return [sum(seat in each.winners for each in finished) for seat in SEATS]

    @property
    def totals(self) -> list[int]:
        finished = self.finished
        return [sum(each.totals[seat] for each in finished) for seat in SEATS]

    def seat_of(self, player: Player) -> Seat | None:
        """The player's own seat, or else one of their bots'."""
        seats = [seat for seat in self.match.seats.all() if seat.player and player.speaks_for(seat.player)]
        return min(seats, key=lambda seat: seat.player != player, default=None)

    def next_seat(self, seat: Seat) -> Seat | None:
        """The same place in an unfinished rematch, if it is still this player's or stands open."""
        unfinished = (each for each in self.matches if not each.has_ended and each != self.match)
        places = [each.seats.all()[seat.index] for each in unfinished]
        return next((place for place in places if place.player_id in (seat.player_id, None)), None)


def series_id(match: Match) -> UUID:
    return match.series or match.pk


def _lineup(match: Match) -> list[int | None]:
    return [seat.player_id for seat in match.seats.all()]
