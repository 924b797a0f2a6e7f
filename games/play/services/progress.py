"""Loading a match into the referee, and saving what was played. The API and the workers both use it."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.play import sql
from games.play.models.match import Match
from games.play.models.round import Exchange, Round
from games.play.models.seat import CLOCK_FIELDS, Fault, Seat
from games.play.signals import match_advanced
from games.rules.game import Game, Position
from games.rules.state import RoundState
from games.web.refusals import GoneError

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
RESEND_AFTER = timedelta(seconds=5)
"""How long the periodic sweep waits for a worker to take a match before it queues the task again."""

_SEAT_STATE = (*CLOCK_FIELDS, "away")
_EXCHANGE_FIELDS = ("giver", "receiver", "given", "returned")
_NO_RESULT: dict[str, Any] = dict.fromkeys(("bids", "meez", "tricks_won", "scores", "last_trick"))
_NO_RESULT["stand_in_seats"] = []


class StaleMatchError(Exception):
    """Someone else changed the match since it was loaded. Nothing was saved."""


def load_seats(match: Match) -> list[Seat]:
    return list(Seat.objects.filter(match=match).select_related("player"))


def check_not_pruned(match: Match) -> None:
    if match.pruned_at:
        detail = "This match is old, and only its result is kept here. Whoever runs the site has its record."
        raise GoneError(detail, code="pruned")


def load_game(match: Match) -> Game:
    """Return the game at `match.version`, even if later moves have been saved since `match` was read."""
    check_not_pruned(match)
    *earlier, current = sql.rounds_so_far(match)
    position = Position(
        rules=match.rules,
        seed=match.seed,
        first_dealer=match.first_dealer,
        results=[result for played in earlier if (result := played.result)],
        last_trick=earlier[-1].last_trick if earlier else None,
        moves=current.moves[: match.version - current.first_version],
        version=match.version,
    )
    return Game.resume(position)


def save_game(
    match: Match,
    game: Game,
    seats: Sequence[Seat],
    *,
    changed_seats: Iterable[Seat] = (),
    faults: Sequence[Fault] = (),
    keep_lease: bool = False,
) -> None:
    """Store the moves made since `match` was loaded, and bring `match` up to date.

    Without `keep_lease` the fence rises, so that a worker which still holds the match can save nothing more.
    """
    as_loaded = {"id": match.pk, "version": match.version, "fence": match.fence}
    with transaction.atomic(savepoint=False):
        # Read the time here, so that the next player is not charged for the wait for the database.
        now = timezone.now()
        changes = _score_fields(match, game, now)
        changes |= _turn_fields(match, game, seats, now, keep_lease=keep_lease)
        if still_ours := sql.update_row(Match, as_loaded, changes):
            if game.version != match.version:
                _save_rounds(match, game)
            for seat in changed_seats:
                sql.update_row(Seat, {"id": seat.pk}, {name: getattr(seat, name) for name in _SEAT_STATE})
            Fault.objects.bulk_create(faults)
            for name, value in changes.items():
                setattr(match, name, value)
            announce(match)
    if not still_ours:
        raise StaleMatchError


def save_moves(played: Sequence[tuple[Match, Game]]) -> set[tuple[UUID, int]]:
    """Save many leased matches at once, keeping their leases. Each must still be in its last saved round.

    Call it in a transaction. Return the id and fence of each match that was saved; the others were stale.
    """
    now = timezone.now()
    held = {"attempts": 0, "turn_started_at": now, "lease_until": now + LEASE, "due_at": now + LEASE}
    held |= {"awaiting_id": None, "deadline": None}
    versions = [
        ({"id": match.pk, "version": match.version, "fence": match.fence}, {"version": game.version})
        for match, game in played
    ]
    saved = set(sql.update_rows(Match, versions, held, returning=("id", "fence")))
    if played := [(match, game) for match, game in played if (match.pk, match.fence) in saved]:
        rounds = [
            ({"match": match.pk, "number": match.round_number}, _changing_fields(game.round))
            for match, game in played
        ]
        sql.update_rows(Round, rounds, {})
    for match, game in played:
        vars(match).update(held, version=game.version)
        announce(match)
    return saved


def announce(match: Match) -> None:
    transaction.on_commit(lambda: match_advanced.send_robust(Match, match=match))


def _score_fields(match: Match, game: Game, now: datetime) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if game.version != match.version:
        fields.update(version=game.version, attempts=0, turn_started_at=now)
    if game.round.number != match.round_number or game.is_over:
        fields.update(round_number=game.round.number, totals=game.scorecard.totals)
    if match.status == Match.Status.WAITING:
        fields.update(status=Match.Status.PLAYING, started_at=now, queued=False, lane=match.lane)
    if game.is_over:
        fields.update(status=Match.Status.FINISHED, ended_at=now, winners=game.scorecard.winners())
    return fields


def _turn_fields(
    match: Match, game: Game, seats: Sequence[Seat], now: datetime, *, keep_lease: bool
) -> dict[str, Any]:
    fields: dict[str, Any] = dict.fromkeys(("awaiting_id", "deadline", "due_at", "lease_until"))
    if keep_lease and game.decision:
        return fields | {"lease_until": now + LEASE, "due_at": now + LEASE}
    fields.update(fence=match.fence + 1, attempts=0)
    if game.decision is None:
        return fields
    seat = seats[game.decision.seat]
    if seat.driven or seat.away:
        return fields | {"due_at": now + RESEND_AFTER}
    if game.version == match.version and match.awaiting_id == seat.player_id:
        deadline = match.deadline  # The same turn continues, so it keeps its deadline.
    else:
        allowance = seat.clock.allowance_ms
        deadline = None if allowance is None else now + timedelta(milliseconds=allowance)
        fields["turn_started_at"] = now
    return fields | {"awaiting_id": seat.player_id, "deadline": deadline, "due_at": deadline}


def _save_rounds(match: Match, game: Game) -> None:
    states = [state for state in game.rounds if state.number >= match.round_number]
    if len(states) == 1 and states[0].number == match.round_number and not game.is_over:
        sql.update_row(Round, {"match": match.pk, "number": match.round_number}, _changing_fields(states[0]))
        return
    rows, version = [], game.version - sum(len(state.moves) for state in states)
    for state in states:
        dealt = {"dealer": state.dealer, "hands": state.deal.hands, "kitty": state.deal.kitty}
        place = {"match": match.pk, "number": state.number, "first_version": version}
        rows.append(place | dealt | _NO_RESULT | _changing_fields(state))
        version += len(state.moves)
    ids = sql.put_rounds(rows)
    exchanges = [
        {"round": ids[state.number]} | {name: getattr(exchange, name) for name in _EXCHANGE_FIELDS}
        for state in states
        for exchange in (state.exchanges if state.result else [])
    ]
    sql.insert_rows(Exchange, exchanges)


def _changing_fields(state: RoundState) -> dict[str, Any]:
    fields: dict[str, Any] = {"moves": [move.document() for move in state.moves], "trump": state.trump or ""}
    fields["targets"] = state.targets
    if state.result:
        fields.update(
            bids=None if None in state.bids else state.bids,
            meez=None if None in state.meez else state.meez,
            tricks_won=state.result.tricks_won,
            scores=state.result.scores,
            last_trick=state.tricks[-1],
            stand_in_seats=sorted({move.seat for move in state.moves if move.stand_in}),
        )
    return fields
