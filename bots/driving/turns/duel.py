"""This module plays one bot against two copies of another, on the same cards from each seat."""

import json
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from bots.driving.turns.local import Local
from bots.driving.turns.table import Chair, Table, TurnFault
from bots.kinds.answers import OK
from bots.kinds.base import Answer, AnsweredCall, Kind
from bots.kinds.blocking import run_blocking
from bots.sandbox import limits
from games.rules.cards import SEATS
from games.rules.clock import SeatClock
from games.rules.game import FIRST_VERSION, Game
from games.rules.observation import Observation
from games.rules.record import Record, record_of
from games.rules.ruleset import Rules
from games.rules.scoring import worst_score
from games.web.outbound.addresses import EVERYWHERE
from games.web.outbound.client import caller_for

WAKE_SECONDS = 20


@dataclass(frozen=True)
class Duel:
    a: Kind
    b: Kind
    rules: Rules
    move_ms: int
    bank_ms: int
    keep_records: bool
    think_ms: int
    """A bot in the sandbox gets this in place of `move_ms` and `bank_ms`."""
    names: tuple[str, str]
    """The records use these names for bots A and B."""


class DuelError(Exception):
    """The duel cannot go on. The message is for the author."""


class AbsentError(DuelError):
    def __init__(self, side: str, answer: Answer) -> None:
        super().__init__(side, answer)
        self.side, self.answer = side, answer


@dataclass(frozen=True)
class FaultReport:
    side: str
    move: int
    """The move's number within its round, counting from 1."""
    answer: Answer
    observation: Observation
    earlier: dict[str, Any]
    """The match's `seed`, its `first_dealer`, and its `moves` before the fault."""


@dataclass
class Triple:
    """Three matches on one seed, with A in each seat in turn."""

    rounds: int = 0
    a_points: int = 0
    b_points: float = 0
    """This is the mean of the points of B's two seats."""
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The number of faults, by side and cause."""
    fault_details: dict[tuple[str, str], str] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    fault_reports: list[FaultReport] = field(default_factory=list)
    fault_points: float = 0
    """What faults added to A's points, less what they added to B's."""
    estimate: float | None = None
    """A's lead in points as the review sees it, if these matches were reviewed."""


def play_triple(duel: Duel, seed: str) -> Triple:
    triple = Triple()
    for a_seat in SEATS:
        sides = ["A" if seat == a_seat else "B" for seat in SEATS]
        table = _play_match(duel, seed, sides)
        points = [_counted_points(table.game, seat) for seat in SEATS]
        triple.rounds += len(table.game.rounds)
        triple.a_points += points[a_seat]
        triple.b_points += (sum(points) - points[a_seat]) / 2
        added = [
            points[seat] - sum(each.scores[seat] for each in table.game.scorecard.results) for seat in SEATS
        ]
        triple.fault_points += added[a_seat] - (sum(added) - added[a_seat]) / 2
        for fault in table.faults:
            triple.faults[sides[fault.seat], fault.cause] += 1
            triple.fault_details[sides[fault.seat], fault.cause] = fault.detail
        triple.fault_reports += [
            _report(table, call, sides[call.seat])
            for call in table.calls
            if call.answer.verdict != OK and call.decision_type and call.answer.request
        ]
        if duel.keep_records:
            names = [duel.names["AB".index(side)] for side in sides]
            triple.records.append(record_of(table.game, names, seed))
    return triple


@contextmanager
def seated(player: Kind) -> Iterator[Kind]:
    """Yield the bot for one seat of one match. A local program starts afresh, as it would in the sandbox."""
    if isinstance(player, Local):
        with closing(player.fresh()) as fresh:
            yield fresh
    else:
        yield player


def _play_match(duel: Duel, seed: str, sides: list[str]) -> Table:
    with ExitStack() as stack:
        players = [stack.enter_context(seated(duel.a if side == "A" else duel.b)) for side in sides]
        chairs = [Chair(player, _clock(duel, player)) for player in players]
        # The author runs this on their own machine, so any address may be called.
        table = Table(
            Game.from_seed(duel.rules, seed), seed, str(uuid.uuid4()), chairs, lambda: caller_for(EVERYWHERE)
        )
        run_blocking(table.wake(dict.fromkeys(SEATS, WAKE_SECONDS)))
        while table.game.decision:
            if fault := _play_to_a_fault(table):
                _check_present(table, fault.seat, sides)
    return table


def _play_to_a_fault(table: Table) -> TurnFault | None:
    before = len(table.faults)
    run_blocking(table.play(until=lambda: len(table.faults) > before))
    return table.faults[-1] if len(table.faults) > before else None


def _clock(duel: Duel, player: Kind) -> SeatClock:
    if player.metered:
        return SeatClock(duel.think_ms, duel.think_ms * limits.MOVES_IN_BANK)
    return SeatClock(duel.move_ms, duel.bank_ms)


def _check_present(table: Table, seat: int, sides: list[str]) -> None:
    """Raise AbsentError if the bot has never responded in this match, even to its wake-up call."""
    bot, answers = table.chairs[seat].bot, [call.answer for call in table.calls if call.seat == seat]
    if bot and bot.remote:
        absent = all(answer.verdict in ("unreachable", "blocked") for answer in answers)
    else:
        absent = all(answer.verdict != OK and not answer.elapsed_ms for answer in answers)
    if answers and absent:
        raise AbsentError(sides[seat], answers[-1])


def _report(table: Table, call: AnsweredCall, side: str) -> FaultReport:
    game, observation = table.game, json.loads(call.answer.request)
    moves = [move.document() for state in game.rounds for move in state.moves][: call.version - FIRST_VERSION]
    in_earlier_rounds = sum(len(state.moves) for state in game.rounds[: observation["round"] - 1])
    earlier = {"seed": table.seed, "first_dealer": game.scorecard.first_dealer, "moves": moves}
    return FaultReport(side, len(moves) - in_earlier_rounds + 1, call.answer, observation, earlier)


def _counted_points(game: Game, seat: int) -> int:
    """Return the seat's points. As in an arena, a round in which the stand-in moved gets the worst score."""
    return sum(
        worst_score(game.rules, result.targets[seat], result.trump)
        if any(move.stand_in and move.seat == seat for move in state.moves)
        else result.scores[seat]
        for state, result in zip(game.rounds, game.scorecard.results, strict=True)
    )
