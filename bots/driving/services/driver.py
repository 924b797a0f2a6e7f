"""This module does a worker's job on a match: it takes the lease, plays as far as possible, and saves."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import cache
from importlib import metadata
from itertools import chain
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from bots.driving.services import saving
from bots.driving.turns import sandboxed
from bots.driving.turns.table import Chair, Table
from bots.kinds import KINDS, thinking
from bots.kinds.answers import OK
from bots.kinds.base import AnsweredCall, Host
from bots.kinds.blocking import run_blocking
from bots.kinds.fair_queue import on_behalf_of
from bots.kinds.house import House
from bots.sandbox import runner
from bots.workshop.models.bot import Pin
from bots.workshop.services import health, log, uploads, waking
from bots.workshop.services.calls import server_caller
from games.accounts.models import Player
from games.play import sql
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Fault, Seat
from games.play.queries.shared_deals import is_dealt_elsewhere
from games.play.services import leases
from games.play.services.progress import LEASE, StaleMatchError, load_game, save_game
from games.web.connectivity import CutOffError, was_cut_off
from games.web.logs import tagged

logger = logging.getLogger(__name__)

T = TypeVar("T")

GOOD_CALLS_KEPT = 30
"""How many successful calls are logged for each seat at a time.

Logging a call costs more than making it.
"""
LOG_AFTER_MS = 2000
"""Once a remote bot's unlogged calls have taken this long in all, they are logged with the next save."""


def drive(match_id: UUID | str) -> None:
    """Play the moves that wait for a worker, if there are any.

    It is safe to call at any time, and repeatedly.
    """
    with tagged(match=match_id), suppress(StaleMatchError):
        if match := leases.claim(match_id):
            try:
                with on_behalf_of(match.account_id):
                    _Driver(match).run()
            except (thinking.StoppingError, CutOffError):
                leases.release(match)


class _Driver(Host):
    def __init__(self, match: Match) -> None:
        self.match = match
        self.seats = sql.with_players(sql.seats_of(match.pk))
        self._on_loop, self._began = False, time.monotonic()
        self.pins: dict[int, Pin] = {}
        if any(seat.player and seat.player.kind == Player.Kind.BOT for seat in self.seats):
            pins = Pin.objects.filter(seat__match=match).select_related("seat", "version__bot")
            self.pins = {pin.seat.index: pin for pin in pins}
        self.table = Table(
            game=load_game(match),
            seed=match.seed,
            match_id=str(match.pk),
            chairs=[self._chair(seat) for seat in self.seats],
            caller=server_caller,
            host=self,
            watched=match.lane in (Match.Lane.LIVE, Match.Lane.MIXED),
        )
        self.good_calls: list[deque[AnsweredCall]] = [deque(maxlen=GOOD_CALLS_KEPT) for _ in self.seats]
        self._remote_seats = {index for index, pin in self.pins.items() if KINDS[pin.version.kind].remote}

    def run(self) -> None:
        if not uploads.can_run_now([pin.version for pin in self.pins.values()], for_match=True):
            leases.release(self.match)  # The sweep will offer the match again.
            return
        self._note_runner()
        decision = self.table.game.decision
        if self.match.awaiting_id and decision:
            pin = self.pins.get(decision.seat)
            refused = log.last_refused(self.match, pin.version) if pin else None
            run_blocking(self.table.time_out(decision.seat, refused))
        self._wake_bots()
        if sandboxed.can_play_in_sandbox(self.table):
            run_blocking(sandboxed.play_slice(self.table))
        elif self._can_play_on_the_loop():
            self._play_on_the_loop()
        else:
            run_blocking(self.table.play())
        self._store(last=True)

    async def save(self, within_seconds: float) -> None:
        if not self._on_loop:
            self._store(last=False)
        elif self._has_only_moves_to_save():
            await self.wait(saving.save_moves_soon(self.match, self.table.game, within=within_seconds))
        else:
            faulted = bool(self.table.faults)
            await self.wait(saving.save_soon(self.match.pk, lambda: self._store(last=False), alone=faulted))

    async def wait(self, future: Future[T]) -> T:
        return await asyncio.wrap_future(future) if self._on_loop else self._wait_holding_lease(future)

    async def think(self, function: Callable[..., T], *args: Any) -> T:
        pools = {
            Match.Lane.ARENA: thinking.for_bots,
            Match.Lane.COMPUTE: thinking.bulk,
            Match.Lane.SPARE: thinking.spare,
        }
        return await self.wait(
            pools.get(Match.Lane(self.match.lane), thinking.for_people).submit(function, *args)
        )

    async def think_in_sandbox(self, function: Callable[..., T], *args: Any) -> T:
        pools = {
            Match.Lane.ARENA: thinking.sandboxes_for_bots,
            Match.Lane.COMPUTE: thinking.bulk_sandboxes,
            Match.Lane.SPARE: thinking.spare_sandboxes,
        }
        pool = pools.get(Match.Lane(self.match.lane), thinking.sandboxes_for_people)
        seats = len(self.seats) if sandboxed.can_play_in_sandbox(self.table) else 1
        return await self.wait(pool.submit(self.match.pk, function, *args, seats=seats))

    def earlier_moves(self) -> list[Mapping[str, Any]]:
        resumed_at = self.table.game.rounds[0].number
        rounds = self.match.rounds.filter(number__lt=resumed_at) if resumed_at > 1 else Round.objects.none()
        return [move for moves in rounds.values_list("moves", flat=True) for move in moves]

    def _can_play_on_the_loop(self) -> bool:
        """Return whether the table only waits for remote bots, and so may play on the event loop.

        An uploaded bot reads the database, which the loop must not do. Inside a caller's transaction, the
        saving thread could not see the match.
        """
        bots = [bot for chair in self.table.chairs if (bot := chair.bot)]
        calls_out = any(bot.remote for bot in bots) and not any(bot.metered for bot in bots)
        return calls_out and not connection.in_atomic_block

    def _has_only_moves_to_save(self) -> bool:
        table = self.table
        same_round = table.game.round.number == self.match.round_number and not table.game.is_over
        same_clocks = not any(map(_clock_has_changed, self.seats, table.chairs))
        has_news = table.faults or self._is_log_due()
        return same_round and same_clocks and not has_news and table.game.version > self.match.version

    def _is_log_due(self) -> bool:
        unlogged = chain(self.table.calls, *self.good_calls)
        waited_ms = sum(call.answer.elapsed_ms for call in unlogged if call.seat in self._remote_seats)
        return waited_ms >= LOG_AFTER_MS

    def _play_on_the_loop(self) -> None:
        """Play on the event loop that calls the bots, so that a call costs no switch of threads."""
        self._on_loop = True
        playing = server_caller().run(self.table.play())
        try:
            self._wait_holding_lease(playing)
        finally:
            playing.cancel()

    def _wait_holding_lease(self, future: Future[T]) -> T:
        self._hold_lease()
        return thinking.wait_for(future, self._hold_lease)

    def _chair(self, seat: Seat) -> Chair:
        pin = self.pins.get(seat.index)
        bot = pin.version.load() if pin else House(str(seat.player), to_win=self.match.is_friendly)
        can_forfeit = pin is not None or self._keeps_others_waiting(seat)
        return Chair(
            bot if seat.driven and bot.driven else None, seat.clock, seat.away, can_forfeit=can_forfeit
        )

    def _keeps_others_waiting(self, seat: Seat) -> bool:
        """Return whether this person's absence holds anyone up, in which case the person may forfeit.

        With nobody else at the table, the stand-in would finish the match before the person could return.
        """
        others = [each.player for each in self.seats if each != seat and not each.away]
        return self.match.ranked or any(player and player.kind != Player.Kind.HOUSE for player in others)

    def _note_runner(self) -> None:
        """Record which runner and release play the uploaded bots, since a rerun may follow an upgrade."""
        uploaded = [pin for pin in self.pins.values() if pin.version.bundle_id]
        if new := [pin.pk for pin in uploaded if (pin.runner, pin.release) != (runner.version(), _release())]:
            Pin.objects.filter(pk__in=new).update(runner=runner.version(), release=_release())

    def _wake_bots(self) -> None:
        asleep = {
            i: pin
            for i, pin in self.pins.items()
            if KINDS[pin.version.kind].sleeps and not pin.woken and not self.seats[i].away
        }
        if asleep:
            run_blocking(
                self.table.wake({i: waking.seconds_to_wait(pin.version) for i, pin in asleep.items()})
            )
            Pin.objects.filter(pk__in=[pin.pk for pin in asleep.values()]).update(woken=True)

    def _hold_lease(self) -> None:
        if self.match.lease_until and self.match.lease_until - timezone.now() < LEASE * 2 / 3:
            leases.renew(self.match)

    def _check_charges_are_fair(self) -> None:
        """Raise CutOffError if a remote bot is about to lose time or be faulted, and we may be the cause."""
        if any(_clock_has_changed(self.seats[i], self.table.chairs[i]) for i in self._remote_seats):
            leases.renew(self.match)  # This waits out a cut that has only just begun.
            if was_cut_off(self._began):
                logger.warning("This worker was cut off, so the last calls will be made again.")
                raise CutOffError

    def _store(self, *, last: bool) -> None:
        self._check_charges_are_fair()
        table = self.table
        faults = [Fault(**vars(fault) | {"seat": self.seats[fault.seat]}) for fault in table.faults]
        forfeits = [seat.index for seat in self.seats if table.chairs[seat.index].away and not seat.away]
        calls = self._calls_to_log(last=last)
        # A stale save writes nothing, so within a larger transaction it needs no savepoint.
        with nullcontext() if connection.in_atomic_block else transaction.atomic():
            changed = self._changed_seats(last=last)
            save_game(
                self.match, table.game, self.seats, changed_seats=changed, faults=faults, keep_lease=not last
            )
            log.record_calls(self.match, [(self.pins[call.seat].version, call) for call in calls])
            # A suspension would reveal how a hidden match went.
            if self.match.ranked and not self.match.hidden:
                self._update_health(forfeits)
        for fault in faults:
            logger.info(
                "Seat %d faulted at version %d: %s.", fault.seat.index, fault.match_version, fault.cause
            )
        table.faults.clear()

    def _changed_seats(self, *, last: bool) -> list[Seat]:
        changed = []
        for seat, chair in zip(self.seats, self.table.chairs, strict=True):
            if _clock_has_changed(seat, chair) or (last and seat.clock != chair.clock):
                seat.clock, seat.away = chair.clock, chair.away
                changed.append(seat)
        return changed

    def _calls_to_log(self, *, last: bool) -> list[AnsweredCall]:
        # A person may time out too, but has no log.
        calls = [call for call in self.table.calls if call.answer.verdict != OK and call.seat in self.pins]
        for call in self.table.calls:
            if call.answer.verdict == OK:
                self.good_calls[call.seat].append(call)
        self.table.calls.clear()
        if last or self._is_log_due():
            for kept in self.good_calls:
                calls += kept
                kept.clear()
        owned = [call for call in calls if not self.seats[call.seat].borrowed]
        return sorted(owned, key=lambda call: call.version)

    def _update_health(self, forfeits: list[int]) -> None:
        # Update the bots in the order of their ids, so that two matches cannot deadlock.
        for index, pin in sorted(self.pins.items(), key=lambda item: item[1].version.bot_id):
            seat = self.seats[index]
            if index in forfeits:
                # A fault's detail is in the bot's own words, which may name its cards.
                part = "cause" if is_dealt_elsewhere(self.match) else "detail"
                health.note_forfeit(pin.version, seat.last_fault[part] if seat.last_fault else "")
            elif self.match.has_ended and not seat.away:
                health.note_completed_match(pin.version)


@cache
def _release() -> str:
    return metadata.version("sgtmajor")


def _clock_has_changed(seat: Seat, chair: Chair) -> bool:
    """Return whether the seat's clock needs saving now.

    The time of the last move is ignored. It changes with every call, and can wait for the final save.
    """
    return any(
        getattr(seat, name) != getattr(chair.clock, name)
        for name in ("bank_ms", "faults_running", "last_fault")
    )
