"""Stored matches as their seats and spectators may see them."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.utils import timezone

from games.accounts.models import Player
from games.play import sql
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.matches import get_match
from games.play.queries.shared_deals import check_cards_may_show
from games.play.services.progress import load_game
from games.rules.clock import countdown
from games.rules.game import Game
from games.rules.observation import Observation, observe, observe_undealt
from games.web.refusals import ConflictError, ForbiddenError


@dataclass
class SeatedMatch:
    """A match and its seats, loaded for the player who holds `seat`."""

    match: Match
    seats: list[Seat]
    seat: Seat

    @classmethod
    def load(cls, match_id: UUID, player: Player) -> Self:
        match, seats = sql.match_and_seats(match_id)
        seat = next((seat for seat in seats if seat.player_id == player.pk), None)
        if match and seat and not (match.hidden and seat.driven):
            _check_has_cards(match)
            if seat.driven:
                check_cards_may_show(match)
            return cls(match, seats, seat)
        get_match(player, match_id)  # A match that the player may not see is reported as missing.
        detail = "You have no seat in this match. A bot plays with its own token; to watch, use spectate/."
        raise ForbiddenError(detail, code="not_seated")

    @property
    def is_hidden_from_seat(self) -> bool:
        """Return whether the match is hidden and the seat has no more turns, and so may not see it."""
        return self.match.hidden and (self.seat.away or self.match.status != Match.Status.PLAYING)


def observation_of(match: Match, seat: Seat | None, game: Game | None = None) -> Observation:
    """Return the referee's observation with the clock and status added. A seat of None is a spectator."""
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
            # A worker makes this move, because the seat is away or is called by webhook.
            observation["decision"] = None
    if match.deadline:
        observation.update(countdown(match.deadline, timezone.now()))
    return observation


def turns_of(player: Player, *, most: int) -> list[Observation]:
    """Return an observation for each match in which it is the player's turn, the oldest turn first."""
    seats = Seat.objects.filter(player=player, match__awaiting=player).select_related("match")
    return [observation_of(seat.match, seat) for seat in seats.order_by("match__turn_started_at")[:most]]


def _check_has_cards(match: Match) -> None:
    if match.kind == Match.Kind.PAPER:
        raise ConflictError("This match is played on paper, so there are no cards here.", code="paper_match")
