"""Playing a duel's sets of three matches, in this process or in several."""

import hashlib
import signal
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from itertools import count
from multiprocessing import get_context
from multiprocessing.connection import Connection

from bots.driving.turns.duel import Duel, DuelError, Triple, play_triple
from bots.review.evaluation.strength import lead_in_each_seat
from bots.review.evaluation.values import warm_up

_stopping = threading.Event()


@dataclass(frozen=True)
class Plan:
    duel: Duel
    seed: str
    first: int
    """The number of the first set to play. An earlier run played those before it."""
    rounds: int
    """How many rounds to play, at least."""
    estimated_deals: float
    """How many deals are reviewed for the estimate, counted from the first deal of the earliest run."""

    def is_estimated(self, number: int) -> bool:
        return number * self.duel.rules.round_limit < self.estimated_deals

    def play(self, number: int) -> Triple:
        seed = hashlib.sha256(f"{self.seed}:{number}".encode(errors="replace")).hexdigest()
        if not self.is_estimated(number):
            return play_triple(self.duel, seed)
        triple = play_triple(replace(self.duel, keep_records=True), seed)
        if (lead := lead_in_each_seat(triple.records)) is not None:
            triple.estimate = lead + self.duel.rules.sign * triple.fault_points
        return triple if self.duel.keep_records else replace(triple, records=[])


def triples(plan: Plan, jobs: int) -> Generator[Triple, None, None]:
    """Yield the plan's sets, in the same order however many are played at once."""
    numbers, left = count(plan.first), plan.rounds
    most_rounds = 3 * plan.duel.rules.round_limit
    if jobs == 1 or left <= most_rounds:
        while left > 0:
            yield (triple := plan.play(next(numbers)))
            left -= triple.rounds
        return
    if plan.is_estimated(plan.first):
        warm_up()  # Compile the search here, so that the worker processes load it from the cache.
    context = get_context("spawn")
    watched, go_on = context.Pipe(duplex=False)
    running: deque[Future[Triple]] = deque()
    with watched, ProcessPoolExecutor(jobs, context, _stop_when_closed, (watched,)) as pool, go_on:
        while left > 0:
            try:
                while len(running) < 2 * jobs and len(running) * most_rounds < left:
                    running.append(pool.submit(_play_unless_stopped, plan, next(numbers)))
                triple = running.popleft().result()
            except BrokenProcessPool as error:
                raise DuelError("a process died, perhaps for lack of memory. Try fewer --jobs.") from error
            yield triple
            left -= triple.rounds


def _stop_when_closed(pipe: Connection) -> None:
    """Make this worker abandon its matches once the duel closes the pipe, so that nobody waits for them."""

    def watch() -> None:
        pipe.poll(None)
        _stopping.set()
        signal.pthread_kill(main_thread, signal.SIGINT)

    main_thread = threading.get_ident()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _play_unless_stopped(plan: Plan, number: int) -> Triple:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if _stopping.is_set():
            raise KeyboardInterrupt
        return plan.play(number)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
