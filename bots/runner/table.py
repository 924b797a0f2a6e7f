"""Playing a match forward until it ends or needs a move that must come through the API."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from bots.calling.client import Caller, Endpoint
from bots.runner import house
from bots.runner.answers import OK, Answer, judge, request_body
from games.rules.clock import FaultNote, SeatClock, countdown
from games.rules.game import Game
from games.rules.observation import Observation, observe

T = TypeVar("T")

HOUSE_SLICE_SECONDS = 2


@dataclass
class Chair:
    player: str | Endpoint | None
    """A house bot's handle, a webhook, or None for someone who moves through the API."""
    clock: SeatClock = field(default_factory=SeatClock)
    away: bool = False
    can_forfeit: bool = True
    """Whether three faults running hand the rest of the match to the stand-in. They do not for people."""


@dataclass(frozen=True)
class Lapse:
    seat: int
    round_number: int
    match_version: int
    cause: str
    detail: str


@dataclass(frozen=True)
class Call:
    seat: int
    version: int
    decision_type: str | None
    """None for a wake-up call."""
    answer: Answer


class Host:
    """What a table needs from whoever runs it. As it stands, it stores nothing and thinks in place."""

    def save(self) -> None:
        """Store the moves so far."""

    def wait(self, future: Future[T]) -> T:
        return future.result()

    def think(self, function: Callable[..., T], *args: Any) -> T:
        return function(*args)


@dataclass
class Table:
    game: Game
    seed: str
    match_id: str
    chairs: Sequence[Chair]
    caller: Callable[[], Caller]
    host: Host = field(default_factory=Host)
    watched: bool = False
    """Someone at the table wants to see each card as it is played."""
    lapses: list[Lapse] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng = house.house_rng(self.seed, self.game.version)
        self._save_before_call = self._save_during_call = False

    def wake(self, seconds_by_seat: dict[int, float]) -> None:
        """Give sleeping hosts time to start. It costs the bots nothing, whatever they answer."""
        pending = []
        for seat, seconds in seconds_by_seat.items():
            endpoint = self.chairs[seat].player
            if isinstance(endpoint, Endpoint):
                observation = self._observe(seat) | {"decision": None}
                body = request_body(observation)
                pending.append((seat, observation, body, self.caller().post(endpoint, body, seconds)))
        for seat, observation, body, reply in pending:
            self.calls.append(
                Call(seat, self.game.version, None, judge(observation, body, self.host.wait(reply)))
            )

    def play(self) -> None:
        """House bots alone stop after a few seconds, so that a long match takes turns with others."""
        handles = [chair.player for chair in self.chairs if isinstance(chair.player, str)]
        if len(handles) == len(self.chairs):
            self._play_house_slice(handles)
            return
        while decision := self.game.decision:
            chair = self.chairs[decision.seat]
            if chair.away:
                self._stand_in(decision.seat)
            elif isinstance(chair.player, str):
                self._move(decision.seat, self._house_choice(chair.player, decision.seat))
            elif chair.player:
                self._ask(decision.seat, chair.player)
            else:
                return

    def time_out(self, seat: int) -> None:
        """Move for a seat whose move never came through the API."""
        allowance = self.chairs[seat].clock.allowance_ms or 0
        self._fault(seat, allowance, "timeout", f"No move came within {allowance / 1000:.2f} seconds.")

    def _play_house_slice(self, handles: list[str]) -> None:
        position = self.game.position(self.seed)
        for seat, choice in self.host.think(house.play_on, position, handles, HOUSE_SLICE_SECONDS):
            self.game.apply(seat, choice)

    def _house_choice(self, handle: str, seat: int) -> list[str]:
        observation, bot = observe(self.game, seat), house.HOUSE_PLAYERS[handle]
        if bot.thinks:
            if self._save_during_call:
                self._save()
            return self.host.think(house.choose, handle, observation, self._rng.getrandbits(64))
        return bot.choose(observation, self._rng)

    def _ask(self, seat: int, endpoint: Endpoint) -> None:
        if self._save_before_call:
            self._save()
        clock, now = self.chairs[seat].clock, datetime.now(UTC)
        allowance = timedelta(milliseconds=clock.allowance_ms or 0)
        observation = self._observe(seat) | countdown(now + allowance, now)
        body = request_body(observation)
        reply = self.caller().post(endpoint, body, allowance.total_seconds())
        if self._save_during_call:
            self._save()
        answer = judge(observation, body, self.host.wait(reply))
        self.calls.append(Call(seat, self.game.version, observation["decision"]["type"], answer))
        if answer.verdict == OK:
            clock.charge(answer.reply.elapsed_ms)
            self._move(seat, answer.choice)
        else:
            self._fault(seat, answer.reply.elapsed_ms, answer.verdict, answer.detail)

    def _fault(self, seat: int, elapsed_ms: int, cause: str, detail: str) -> None:
        chair = self.chairs[seat]
        fault = FaultNote(version=self.game.version, cause=cause, detail=detail)
        chair.clock.charge(elapsed_ms, fault)
        chair.away = chair.can_forfeit and chair.clock.has_forfeited
        self.lapses.append(Lapse(seat, self.game.round.number, self.game.version, cause, detail))
        self._stand_in(seat)
        self._save_before_call = True

    def _stand_in(self, seat: int) -> None:
        self._move(seat, self._house_choice(house.STAND_IN, seat), stand_in=True)

    def _move(self, seat: int, choice: list[str] | None, *, stand_in: bool = False) -> None:
        move = self.game.apply(seat, choice, stand_in=stand_in)
        # Any other decision may turn up hidden cards, and must never be asked again once they are seen.
        self._save_before_call |= move.type != "play"
        self._save_during_call |= self.watched or not self.game.round.trick

    def _save(self) -> None:
        self.host.save()
        self._save_before_call = self._save_during_call = False

    def _observe(self, seat: int) -> Observation:
        return observe(self.game, seat, self.match_id) | self.chairs[seat].clock.reading()
