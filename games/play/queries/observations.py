"""Stored matches as their seats and spectators may see them."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.http import Http404
from django.utils import timezone

from games.accounts.models import Player
from games.play import sql as queries
from games.play.access import match_access
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.shared_deals import check_cards_may_show
from games.play.services.progress import load_game
from games.rules.clock import countdown
from games.rules.game import Game
from games.rules.observation import Observation, observe, observe_undealt
from games.web.refusals import ConflictError, ForbiddenError


@dataclass
class SeatedMatch:
    """A match, its seats, and the caller's among them."""

    match: Match
    seats: list[Seat]
    seat: Seat

    @classmethod
    def load(cls, match_id: UUID, player: Player) -> Self:
        match, seats = queries.match_and_seats(match_id)
        seat = next((seat for seat in seats if seat.player_id == player.pk), None)
        if match and seat and not (match.hidden and seat.driven):
            _check_has_cards(match)
            if seat.driven:
                check_cards_may_show(match)
            return cls(match, seats, seat)
        if not match_access(player).matches().filter(pk=match_id).exists():
            raise Http404
        detail = "You have no seat in this match. A bot plays with its own token; to watch, use spectate/."
        raise ForbiddenError(detail, code="not_seated")

    @property
    def is_hidden_from_seat(self) -> bool:
        """A hidden match shows a seat its cards only while that seat has turns to come."""
        return self.match.hidden and (self.seat.away or self.match.status != Match.Status.PLAYING)


def observation_of(match: Match, seat: Seat | None, game: Game | None = None) -> Observation:
    """The referee's observation, with the clock and the match's status. No seat means a spectator."""
    _check_has_cards(match)
    if seat is None:
        check_cards_may_show(match)
    index = seat.index if seat else None
    if match.version == 0:
        observation = observe_undealt(match.rules, index, str(match.pk))
    else:
        observation = observe(game or load_game(match), index, str(match.pk))
    if match.status == Match.Status.ABANDONED:
        observation.update(status="abandoned", to_move=None, decision=None)
    if seat:
        observation.update(seat.clock.reading())
        if match.awaiting_id != seat.player_id:
            observation["decision"] = (
                None  # A worker has this move: the seat is away, or is called by webhook.
            )
    if match.deadline:
        observation.update(countdown(match.deadline, timezone.now()))
    return observation


def turns_of(player: Player, *, most: int) -> list[Observation]:
    """The observations that await a player, the longest waiting first."""
    seats = Seat.objects.filter(player=player, match__awaiting=player).select_related("match")
    return [observation_of(seat.match, seat) for seat in seats.order_by("match__turn_started_at")[:most]]


def _check_has_cards(match: Match) -> None:
    if match.kind == Match.Kind.PAPER:
        raise ConflictError("This match is played on paper, so there are no cards here.", code="paper_match")
