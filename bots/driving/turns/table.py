"""Playing a match forward until it ends or needs a move that must come through the API."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bots.house import choosing
from bots.house.registry import choose_at_random
from bots.kinds import seated
from bots.kinds.answers import OK
from bots.kinds.base import Answer, AnsweredCall, Context, Host, Kind, MatchInPlay
from bots.kinds.house import House
from games.rules.clock import FaultNote, SeatClock
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.web.outbound.client import Caller

logger = logging.getLogger(__name__)

HOUSE_SLICE_SECONDS = 2
_MOST_SAVE_DELAY = 0.05


@dataclass
class Chair:
    """A seat as the turn loop sees it."""

    bot: Kind | None
    """The bot to ask for its moves, or None if they come through the API."""
    clock: SeatClock = field(default_factory=SeatClock)
    away: bool = False
    can_forfeit: bool = True
    """Whether three faults in a row mark the seat as away, so that the stand-in moves without waiting."""


@dataclass(frozen=True)
class TurnFault:
    seat: int
    round_number: int
    match_version: int
    cause: str
    detail: str


@dataclass
class Table:
    game: Game
    seed: str
    match_id: str
    chairs: Sequence[Chair]
    caller: Callable[[], Caller]
    host: Host = field(default_factory=Host)
    watched: bool = False
    """Whether someone at the table wants to see each card as it is played."""
    faults: list[TurnFault] = field(default_factory=list)
    calls: list[AnsweredCall] = field(default_factory=list)

    def __post_init__(self) -> None:
        rng = choosing.house_rng(self.seed, self.game.version)
        match = MatchInPlay(self.match_id, self.seed, self.game)
        self._context = Context(self.host, self.caller, rng, self._save_if_due, match)
        self._metered = any(chair.bot and chair.bot.metered for chair in self.chairs)
        self._save_before_call = self._save_during_call = False

    async def wake(self, seconds_by_seat: dict[int, float]) -> None:
        """Send wake-up calls, to give sleeping hosts time to start. These calls never count as faults."""
        pending = {
            seat: bot.wake(self._observe(seat) | {"decision": None}, seconds, self._context)
            for seat, seconds in seconds_by_seat.items()
            if (bot := self.chairs[seat].bot) and bot.sleeps
        }
        self.calls += [
            AnsweredCall(seat, self.game.version, None, await answer()) for seat, answer in pending.items()
        ]

    async def play(self, until: Callable[[], bool] = lambda: False) -> None:
        """Play until the match ends, a move must come through the API, or `until` returns true.

        A table of only house bots stops after a few seconds, so that a long match lets others have a turn.
        """
        bots = [chair.bot for chair in self.chairs]
        house_bots = [bot for bot in bots if isinstance(bot, House)]
        if len(house_bots) == len(self.chairs):
            await self._play_house_slice(house_bots)
            return
        while (decision := self.game.decision) and not until():
            seat, bot = decision.seat, bots[decision.seat]
            if self.chairs[seat].away:
                await self._stand_in(seat)
            elif bot is None:
                return
            elif bot.skip_forced and (decision.min == len(decision.options) or decision.max == 0):
                self._move(seat, decision.options[: decision.min])
            elif bot.timed:
                await self._ask_on_the_clock(seat, bot)
            else:
                await self._ask_off_the_clock(seat, bot)
        if self.game.is_over and self._metered:
            await self.host.think_in_sandbox(seated.release, self.match_id)

    async def time_out(self, seat: int, refused: Answer | None = None) -> None:
        """Play for a seat whose move never came.

        If the seat tried a move that was `refused`, that move is recorded as the cause.
        """
        allowance = self.chairs[seat].clock.allowance_ms or 0
        silence = f"No move came within {allowance / 1000:.2f} seconds."
        answer = refused or Answer(verdict="timeout", detail=silence, elapsed_ms=allowance)
        if not refused and (decision := self.game.decision):
            self.calls.append(AnsweredCall(seat, self.game.version, decision.type, answer))
        await self._fault(seat, allowance, answer.verdict, answer.detail)

    async def _play_house_slice(self, bots: list[House]) -> None:
        position = self.game.position(self.seed)
        handles, to_win = [bot.handle for bot in bots], all(bot.to_win for bot in bots)
        try:
            self.game.take_rounds(
                await self.host.think(choosing.play_rounds, position, handles, HOUSE_SLICE_SECONDS, to_win)
            )
        except choosing.HouseBotError as error:
            for seat, choice in error.choices:
                self.game.apply(seat, choice)
            if decision := self.game.decision:
                await self._replace_failed_house_bot(decision.seat, error)

    async def _ask_off_the_clock(self, seat: int, bot: Kind) -> None:
        try:
            self._move(seat, await self._untimed_choice(seat, bot))
        except choosing.HouseBotError as error:
            await self._replace_failed_house_bot(seat, error)

    async def _replace_failed_house_bot(self, seat: int, error: choosing.HouseBotError) -> None:
        logger.error("%s The stand-in moves instead.\n%s", error, error.trace)
        await self._fault(seat, 0, "crashed", str(error))

    async def _untimed_choice(self, seat: int, bot: Kind) -> list[str] | None:
        # Seed each move anew, so that play does not depend on where a worker took the match up.
        self._context.rng = choosing.house_rng(self.seed, self.game.version)
        return (await bot.ask(observe(self.game, seat), math.inf, self._context)).choice

    async def _ask_on_the_clock(self, seat: int, bot: Kind) -> None:
        if self._save_before_call:
            await self._save()
        clock, observation = self.chairs[seat].clock, self._observe(seat)
        answer = await bot.ask(observation, (clock.allowance_ms or 0) / 1000, self._context)
        self.calls.append(AnsweredCall(seat, self.game.version, observation["decision"]["type"], answer))
        if answer.verdict == OK:
            clock.charge(answer.elapsed_ms)
            self._move(seat, answer.choice)
        else:
            await self._fault(seat, answer.elapsed_ms, answer.verdict, answer.detail)

    async def _fault(self, seat: int, elapsed_ms: int, cause: str, detail: str) -> None:
        chair = self.chairs[seat]
        fault = FaultNote(version=self.game.version, cause=cause, detail=detail)
        chair.clock.charge(elapsed_ms, fault)
        chair.away = chair.can_forfeit and chair.clock.has_forfeited
        self.faults.append(TurnFault(seat, self.game.round.number, self.game.version, cause, detail))
        await self._stand_in(seat)
        self._save_before_call = True

    async def _stand_in(self, seat: int) -> None:
        try:
            choice = await self._untimed_choice(seat, House(choosing.STAND_IN))
        except choosing.HouseBotError as error:
            logger.error("%s A random move is made instead.\n%s", error, error.trace)
            choice = choose_at_random(observe(self.game, seat), self._context.rng)
        self._move(seat, choice, stand_in=True)

    def _move(self, seat: int, choice: list[str] | None, *, stand_in: bool = False) -> None:
        move = self.game.apply(seat, choice, stand_in=stand_in)
        # Any move other than playing a card may reveal hidden cards, so it must be stored before the bot sees
        # them.
        self._save_before_call |= move.type != "play"
        self._save_during_call |= self.watched or not self.game.round.trick

    async def _save_if_due(self) -> None:
        if self._save_during_call and (decision := self.game.decision):
            # Let this save wait to share a commit with others, but for at most half the time that the next
            # bot last took.
            thinking = (self.chairs[decision.seat].clock.last_time_ms or 0) / 1000
            await self._save(0 if self.watched else min(thinking / 2, _MOST_SAVE_DELAY))

    async def _save(self, within_seconds: float = 0) -> None:
        await self.host.save(within_seconds)
        self._save_before_call = self._save_during_call = False

    def _observe(self, seat: int) -> Observation:
        return observe(self.game, seat, self.match_id) | self.chairs[seat].clock.reading()
