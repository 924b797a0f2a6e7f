"""Replaying a record through the referee, which checks each deal, move and score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from games.rules.decisions import Move, check_choice
from games.rules.errors import RecordError, RefereeError
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.rules.record import Record
from games.rules.record_checks import (
    check_deal,
    check_result,
    checked_first_dealer,
    checked_seed,
    expect,
    required,
)
from games.rules.ruleset import Rules
from games.rules.state import RoundState


@dataclass(frozen=True, slots=True)
class ReplayPosition:
    """One step of a replay. `game` and `round` are mutated, so read them before taking the next step."""

    game: Game
    round: RoundState
    """This may differ from `game.round`, because the game deals the next round as soon as one ends."""
    moves_made: int
    """The number of moves made so far in this round."""
    move: Move | None
    """The legal move that was made from here, or None at the end of the round."""


def positions(record: Record, rules: Rules | None = None) -> Iterator[ReplayPosition]:
    """Yield the position before each move and after each round. Raise RecordError at the first fault.

    Without `rules`, the record's own are trusted. A paper match has no seed, and is refused.
    """
    rounds = required(record, "rounds", list, "The record")
    dealer = checked_first_dealer(rounds)
    game = Game.from_seed(rules or Rules.restore(record["rules"]), checked_seed(record), dealer)
    for number, written in enumerate(rounds, start=1):
        if game.is_over:
            raise RecordError(f"Round {number}: the match ended with round {number - 1}.")
        yield from _round_positions(game, written, f"Round {number}")
    if not game.is_over:
        raise RecordError(f"The record stops after round {len(rounds)}, but the match is not over.")


def choices(record: Record) -> Iterator[tuple[Observation, Move]]:
    """Yield each move with its seat's observation. Unlike positions, these are safe to keep."""
    for position in positions(record):
        if position.move:
            yield observe(position.game, position.move.seat), position.move


def _round_positions(game: Game, written: dict[str, Any], where: str) -> Iterator[ReplayPosition]:
    state = game.round
    expect(written.get("dealer"), state.dealer, f"{where}: the dealer")
    check_deal(written, state.deal, where)
    moves = required(written, "moves", list, where)
    for made, written_move in enumerate(moves):
        move = _checked_move(game, state, written_move, f"{where}, move {made + 1}")
        yield ReplayPosition(game, state, made, move)
        game.apply(move.seat, move.choice, stand_in=move.stand_in)
    if state.result is None:
        raise RecordError(f"{where}, move {len(moves) + 1}: missing, and the round is not over.")
    check_result(written, state.result, where)
    yield ReplayPosition(game, state, len(moves), None)


def _checked_move(game: Game, state: RoundState, written: object, where: str) -> Move:
    decision = game.decision
    if state.result is not None or decision is None:
        raise RecordError(f"{where}: the round is already over.")
    if not isinstance(written, dict):
        raise RecordError(f"{where}: a move is a JSON object.")
    for name in ("seat", "type", "to"):
        expect(written.get(name), getattr(decision, name), f'{where}: "{name}"')
    try:
        choice = check_choice(decision, written.get("choice"), state.hands[decision.seat])
    except RefereeError as error:
        raise RecordError(f"{where}: {error}") from error
    return Move(decision.seat, decision.type, choice, decision.to, written.get("stand_in") is True)
