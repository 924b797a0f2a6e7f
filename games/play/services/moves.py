"""This module applies a move that arrives through the API."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat
from games.play.queries.observations import SeatedMatch, observation_of
from games.play.services.progress import StaleMatchError, check_not_pruned, load_game, save_game
from games.rules.decisions import parse_choice
from games.rules.errors import ChoiceError, IllegalChoiceError
from games.rules.observation import Observation
from games.web.refusals import ConflictError, InvalidError


class TakenMove(NamedTuple):
    observation: Observation
    decision_type: str | None
    """The type of decision answered, or None if the move was a repeat."""


def take_move(match_id: UUID, version: int, choice: object, *, by: Player, arrived: datetime) -> TakenMove:
    """Commit a move, and return the new observation. Repeating a committed move changes nothing.

    The player's clock stops at `arrived`, however long the move takes to save.
    """
    while True:
        try:
            return _try_move(SeatedMatch.load(match_id, by), version, choice, arrived)
        except StaleMatchError:
            continue  # Another save came first. Reload, to see whether this is now a repeat or a conflict.


def _try_move(table: SeatedMatch, version: int, choice: object, arrived: datetime) -> TakenMove:
    match, seat = table.match, table.seat
    check_not_pruned(match)
    if version < match.version and not table.is_hidden_from_seat and _is_repeat(match, seat, version, choice):
        return TakenMove(observation_of(match, seat), None)
    _check_turn(match, seat, version)
    game = load_game(match)
    try:
        move = game.apply(seat.index, choice)
    except ChoiceError as error:
        code = "illegal_choice" if isinstance(error, IllegalChoiceError) else "malformed_choice"
        raise InvalidError(str(error), code=code, attr="choice") from error
    changed = [seat] if _charge_time(match, seat, arrived) else []
    save_game(match, game, table.seats, changed_seats=changed)
    return TakenMove(observation_of(match, seat, game), move.type)


def _check_turn(match: Match, seat: Seat, version: int) -> None:
    if match.status != Match.Status.PLAYING:
        raise ConflictError(f"This match is {match.status}, so it takes no moves.", code="not_playing")
    if version != match.version:
        detail = f"The match is at version {match.version}, not {version}. Fetch the observation again."
        raise ConflictError(detail, code="stale_version")
    if seat.driven:
        raise ConflictError("This seat's moves are asked for at its bot's URL.", code="not_your_turn")
    if seat.away:
        raise ConflictError("The stand-in has your seat. Join the match again to take it back.", code="away")
    if match.awaiting_id != seat.player_id:
        raise ConflictError(
            "It is not your turn. Wait for an observation with a decision.", code="not_your_turn"
        )


def _is_repeat(match: Match, seat: Seat, version: int, choice: object) -> bool:
    played = (
        Round.objects.filter(match=match, first_version__lte=version).only("first_version", "moves").last()
    )
    if played is None:
        return False
    move = played.moves[version - played.first_version]
    if move["seat"] != seat.index or move.get("stand_in"):
        return False
    try:
        return sorted(parse_choice(move["type"], choice)) == sorted(move["choice"])
    except ChoiceError:
        return False


def _charge_time(match: Match, seat: Seat, arrived: datetime) -> bool:
    if seat.move_ms is None or match.turn_started_at is None:
        return False
    clock = seat.clock
    clock.charge(max(0, round((arrived - match.turn_started_at).total_seconds() * 1000)))
    seat.clock = clock
    return True
