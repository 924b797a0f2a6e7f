"""This module keeps each uploaded bot loaded between its turns. It runs in a sandbox process."""

import time
import uuid
from collections import OrderedDict
from dataclasses import dataclass

from bots.kinds.answers import DETAIL_LENGTH, OK, request_body, storable
from bots.kinds.base import Answer, judge_json
from bots.sandbox import limits, memory, programs
from bots.sandbox.bundles import Bundle
from bots.sandbox.runner import RunnerError
from games.rules import dealing
from games.rules.cards import SEATS
from games.rules.clock import FaultNote, SeatClock
from games.rules.game import Game, Position
from games.rules.observation import Observation, observe

# Past these limits the seat that has been idle longest is unloaded. It catches up at its next turn.
# A process also keeps no more than a quarter of the memory budget.
_SEATS_KEPT = 256
_MEMORY_KEPT = 1024 * limits.MEGABYTE
_IDLE_SECONDS = 600
_FIXED = {"match": str(uuid.UUID(int=0)), "deadline": None}


@dataclass(frozen=True)
class Turn:
    match_id: str
    observation: Observation
    allowance_ms: int
    previous_from: int
    """The seat's previous turn was at this match version or later."""


class SeatedProgram:
    def __init__(self, bundle: Bundle, seed: str, think_ms: int) -> None:
        self._program, self._seed = programs.start(bundle), seed
        self._clock = SeatClock(think_ms, think_ms * limits.MOVES_IN_BANK)
        self.used_at = time.monotonic()
        self.catch_up_seconds = 0.0
        """How long the bot last took to replay its earlier turns."""
        self.version = 0
        """This is the match's version in the last observation that the bot was given."""

    def answer(self, observation: Observation, allowance_ms: int, *, in_match: bool = True) -> Answer:
        self.version = observation["version"]
        request = request_body(observation | _FIXED | {"time_left_ms": allowance_ms})
        # The seed is an HMAC, so that the bot's random numbers tell it nothing about the deal.
        seed = dealing.draw(self._seed, f"sandbox:{observation['seat']}:{self.version}")
        try:
            outcome = self._program.ask(request, allowance_ms, seed)
        except RunnerError:
            # Unload every seat, to make room for the next try. Each seat catches up at its next turn.
            _seated.clear()
            raise
        traceback = ""
        if fault := outcome.fault:
            judged, traceback = Answer(verdict=fault.verdict, detail=fault.detail), fault.traceback
            if fault.verdict == "timeout" and not traceback and not in_match:
                traceback = self._program.locate_timeout(request, allowance_ms, seed)
        else:
            judged = judge_json(observation, outcome.reply)
        answer = Answer(
            verdict=judged.verdict,
            detail=storable(judged.detail, DETAIL_LENGTH),
            choice=judged.choice,
            note=judged.note,
            elapsed_ms=outcome.elapsed_ms,
            request=request,
            text=outcome.reply,
            output=storable(outcome.output, limits.OUTPUT_KEPT),
            traceback=storable(traceback, limits.OUTPUT_KEPT),
        )
        note = FaultNote(version=self.version, cause=answer.verdict, detail=answer.detail)
        self._clock.charge(answer.elapsed_ms, None if answer.verdict == OK else note)
        return answer

    def catch_up(self, seat: int, history: Position) -> None:
        """Replay the turns that the bot answered in another process, to restore what it remembered."""
        game, started = Game.from_seed(history.rules, history.seed, history.first_dealer), time.monotonic()
        for move in history.moves:
            if move["seat"] == seat and game.version > self.version:
                self.answer(observe(game, seat) | self._clock.reading(), self._clock.allowance_ms or 0)
            game.apply(move["seat"], move["choice"], stand_in=move.get("stand_in", False))
        self.catch_up_seconds = time.monotonic() - started


_seated: OrderedDict[tuple[str, int], SeatedProgram] = OrderedDict()


def answer_if_seated(turn: Turn) -> Answer | None:
    """Return the bot's answer if this process also played the seat's previous turn, or else None."""
    key = turn.match_id, turn.observation["seat"]
    program = _seated.get(key)
    if program is None or not turn.previous_from <= program.version < turn.observation["version"]:
        return None
    _keep(key, program)
    return program.answer(turn.observation, turn.allowance_ms)


def seat_and_answer(turn: Turn, bundle: Bundle, history: Position) -> Answer:
    """Load the bot, bring it up to date, and return its answer. `history` has all the match's moves."""
    seat = turn.observation["seat"]
    program = _seated.pop((turn.match_id, seat), None)
    # Load the bot afresh if it is not here, or if it has played moves that were never saved.
    if program is None or program.version >= turn.observation["version"]:
        program = SeatedProgram(bundle, history.seed, turn.allowance_ms - (turn.observation["bank_ms"] or 0))
    _keep((turn.match_id, seat), program)
    program.catch_up(seat, history)
    return program.answer(turn.observation, turn.allowance_ms)


def answer_afresh(bundle: Bundle, observation: Observation) -> Answer:
    """Return the answer of a newly loaded bot outside any match, with the default time allowance."""
    observation = observation | {"bank_ms": limits.BANK_MS}
    program = SeatedProgram(bundle, "00", limits.THINK_MS)
    return program.answer(observation, limits.THINK_MS + limits.BANK_MS, in_match=False)


def take_catch_up_seconds(match_id: str) -> float:
    """Return how long the match's bots have spent catching up since the last call."""
    seconds = 0.0
    for seat in SEATS:
        if program := _seated.get((match_id, seat)):
            seconds, program.catch_up_seconds = seconds + program.catch_up_seconds, 0
    return seconds


def release(match_id: str) -> None:
    """Free the programs that this process holds for a match."""
    for key in [key for key in _seated if key[0] == match_id]:
        del _seated[key]


def _keep(key: tuple[str, int], program: SeatedProgram) -> None:
    _seated[key], program.used_at = program, time.monotonic()
    _seated.move_to_end(key)
    while len(_seated) > len(SEATS):
        idle = program.used_at - next(iter(_seated.values())).used_at
        fits = len(_seated) <= _SEATS_KEPT and memory.resident() <= min(_MEMORY_KEPT, memory.budget() // 4)
        if fits and idle < _IDLE_SECONDS:
            return
        _seated.popitem(last=False)
