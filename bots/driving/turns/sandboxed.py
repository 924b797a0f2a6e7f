"""This module plays tables of only uploaded and house bots, for which one process need wait for nobody."""

import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from bots.driving.turns.table import Chair, Table, TurnFault
from bots.kinds import processes, seated
from bots.kinds.answers import OK
from bots.kinds.base import AnsweredCall, Host
from bots.kinds.blocking import run_blocking
from bots.kinds.house import House
from bots.kinds.upload import Upload
from bots.sandbox import limits
from bots.sandbox.bundles import Bundle
from games.rules.clock import SeatClock
from games.rules.decisions import Move
from games.rules.game import Game, Position
from games.rules.ruleset import Rules

SLICE_SECONDS = 10
"""After this long a match stops at the end of a round, so that it is saved."""
_MOST_SECONDS_OWED = 120
_QUIET_CALLS_KEPT, _INFORMATIVE_CALLS_KEPT = 2, 30
"""This many successful calls are logged for each seat.

A call is informative if the bot printed or left a note.
"""


def play_match(
    rules: Rules,
    seed: str,
    players: Sequence[Bundle | str | None],
    *,
    think_ms: int = limits.THINK_MS,
    first_dealer: int | None = None,
) -> Table:
    """Play a whole match, move for move as a server with the same runner would.

    A player is a bundle, a house bot's handle, or None for a seat that is away from the start.
    """
    chairs = [
        Chair(House(player))
        if isinstance(player, str)
        else Chair(Upload(player), SeatClock(think_ms, think_ms * limits.MOVES_IN_BANK), away=player is None)
        for player in players
    ]
    table = Table(Game.from_seed(rules, seed, first_dealer), seed, str(uuid.uuid4()), chairs, _no_caller)
    while table.game.decision:
        run_blocking(table.play())
    return table


def can_play_in_sandbox(table: Table) -> bool:
    kinds = {type(chair.bot) for chair in table.chairs}
    return Upload in kinds and kinds <= {Upload, House}


async def play_slice(table: Table) -> None:
    """Play as `table.play()` does, in one trip to the sandbox's process and not one per decision."""
    position, host = table.game.position(table.seed), table.host
    chairs = [
        replace(chair, bot=Upload(bot.bundle)) if isinstance(bot := chair.bot, Upload) else chair
        for chair in table.chairs
    ]
    played = await host.think_in_sandbox(_play, position, table.match_id, chairs, host.earlier_moves())
    for move in played.moves:
        table.game.apply(move.seat, move.choice, stand_in=move.stand_in)
    for chair, (clock, away) in zip(table.chairs, played.seats, strict=True):
        chair.clock, chair.away = clock, away
    table.faults += played.faults
    table.calls += played.calls


@dataclass(frozen=True)
class _Slice:
    moves: list[Move]
    seats: list[tuple[SeatClock, bool]]
    faults: list[TurnFault]
    calls: list[AnsweredCall]


@dataclass
class _InPlace(Host):
    moves: list[Mapping[str, Any]]

    def earlier_moves(self) -> list[Mapping[str, Any]]:
        return self.moves


def _play(position: Position, match_id: str, chairs: list[Chair], earlier: list[Mapping[str, Any]]) -> _Slice:
    game, started, catching_up = Game.resume(position), time.monotonic(), 0.0
    table = Table(game, position.seed, match_id, chairs, _no_caller, _InPlace(earlier))

    def should_stop() -> bool:
        nonlocal catching_up
        catching_up += seated.take_catch_up_seconds(match_id)
        played = time.monotonic() - started - catching_up
        # Play for as long as catching up took, or tables that unload each other would do nothing else.
        if game.version == position.version or played < min(catching_up, _MOST_SECONDS_OWED):
            return False
        return processes.is_interrupted() or (not game.round.moves and played > SLICE_SECONDS)

    run_blocking(table.play(until=should_stop))
    moves = [move for state in game.rounds for move in state.moves][len(position.moves) :]
    seats = [(chair.clock, chair.away) for chair in chairs]
    return _Slice(moves, seats, table.faults, _worth_logging(table.calls))


def _worth_logging(calls: list[AnsweredCall]) -> list[AnsweredCall]:
    """Return the failed calls and a sample of the rest, since storing a call costs more than making it."""
    kept = {call.version: call for call in calls if call.answer.verdict != OK}
    for seat in {call.seat for call in calls}:
        own = [call for call in calls if call.seat == seat]
        informative = [call for call in own if call.answer.output or call.answer.note]
        slowest = max(own, key=lambda call: call.answer.elapsed_ms)
        chosen = [*informative[-_INFORMATIVE_CALLS_KEPT:], slowest, *own[-_QUIET_CALLS_KEPT:]]
        kept |= {call.version: call for call in chosen}
    return [kept[version] for version in sorted(kept)]


def _no_caller() -> NoReturn:
    raise RuntimeError("No bot at this table is called over HTTP.")
