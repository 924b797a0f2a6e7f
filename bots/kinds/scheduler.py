"""This module starts the jobs of every pool, most deserving first, as the memory budget has room for them.

A job claims all the memory that it can need before it starts, and never asks for more. An idle process claims
what it holds, and can be ended at any time, because a bot that is loaded afresh catches up. So nothing that
holds memory waits for memory, and there is no deadlock.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from bots.kinds.fair_queue import Job, Rank
from bots.kinds.ledger import Ledger, Wish
from bots.kinds.pools import SPARE, Pool
from bots.kinds.processes import Process
from bots.sandbox import memory

logger = logging.getLogger(__name__)

UNUSED_SECONDS = 60
"""A process that has been idle for this long is ended for any job that needs its memory."""
_TICK_SECONDS = 0.25


class Scheduler:
    def __init__(self, folder: Callable[[], Path]) -> None:
        """Take a function that returns the ledger's folder."""
        self._folder = folder
        self._lock = threading.RLock()
        self._pools: list[Pool] = []
        self._threads = ThreadPoolExecutor(256, "thinking")
        self._ticking = threading.Thread(target=self._keep_ticking, name="memory budget", daemon=True)
        self._wish: Wish | None = None

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self._folder())

    def start(self) -> None:
        with self._lock:
            if not self._ticking.is_alive():
                self.tick()
                self._ticking.start()

    def add(self, pool: Pool, job: Job) -> None:
        with self._lock:
            if pool not in self._pools:
                self._pools.append(pool)
            job.queued_at = pool.clock()
            pool.waiting.append(job)
            self._start_jobs()

    @contextmanager
    def holding(self, pool: Pool, job: Job) -> Iterator[None]:
        """Wait until a job that has no call may start, and hold its memory until the block ends."""
        self.add(pool, job)
        job.future.result()
        try:
            yield
        finally:
            with self._lock:
                pool.charge()
                pool.running.remove(job)
                self._start_jobs()

    def stop(self, only: Pool | None = None) -> None:
        """Cancel the waiting jobs and kill the processes."""
        with self._lock:
            for pool in [only] if only else self._pools:
                for job in pool.waiting:
                    if job.call and not job.future.cancel():  # It was killed once, and so counts as running.
                        job.future.set_exception(BrokenProcessPool("The job was stopped."))
                pool.waiting.clear()
                for process in list(pool.processes):
                    process.job = None  # Do not run it again.
                    self._end(pool, process)

    def tick(self) -> None:
        """Start what can now start, and make room for what the machine's other processes are waiting for."""
        with self._lock:
            self.ledger.report(self._held(), self._wish)
            self._start_jobs()
            if wish := self.ledger.others_wish:
                self._free(wish.shortfall, self._expendable(wish.rank, is_stalled=True))
                self._interrupt(wish.rank)

    def _keep_ticking(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            try:
                self.tick()
            except Exception:
                logger.exception("Could not start the waiting jobs.")

    def _start_jobs(self) -> None:
        for pool in self._pools:
            pool.charge()
            pool.waiting = [job for job in pool.waiting if not job.future.cancelled()]
        self._wish = None
        waiting = [(pool, job) for pool in self._pools for job in pool.waiting]
        # An account's loaded tables go before its new ones, so that few are loaded at once.
        waiting.sort(key=lambda each: (each[0].rank(each[1]), not each[0].loaded_in(each[1])))
        for pool, job in waiting:
            process = pool.process_for(job) if job.call else None
            if job.call and not process:
                pool.interrupt_for(job)
            elif job.call or self._may_run_program(job):
                if not self._claim(pool, job, process):
                    return  # Smaller jobs must not pass it, or it might never have room.
                self._start(pool, job, process)

    def _may_run_program(self, job: Job) -> bool:
        """Return whether programs, which cannot be interrupted, would hold at most half of the budget.

        A large compiler and a small one may always run together, so that one huge file holds up no other.
        """
        held = sum(each.size for pool in self._pools for each in pool.running if not each.call)
        return not held or held + job.size <= max(memory.budget() // 2, sum(memory.for_compiler()))

    def _claim(self, pool: Pool, job: Job, process: Process | None) -> bool:
        """Claim the job's memory, ending other processes if need be. If that fails, say what it waits for."""
        rank, is_stalled = pool.rank(job), not pool.running_for(job.account)
        if (wish := self.ledger.others_wish) and wish.rank.may_interrupt(rank):
            return False
        size = job.size + (process.resident if process else 0)

        def shortfall() -> int:
            others = self._held(besides=process)
            return self.ledger.claim(others + size, even_if_alone=not others)

        if not (lacking := shortfall()):
            return True
        expendable = [
            each for each in self._expendable(rank, is_stalled=is_stalled) if each[1] is not process
        ]
        is_enough = sum(_held_by(each) for _, each in expendable) >= lacking
        if expendable and (is_enough or not any(each.running for each in self._pools)):
            self._free(lacking, expendable)
            lacking = shortfall()
        if lacking and is_stalled:
            self._wish = Wish(lacking, rank)
            self._interrupt(rank)
        return not lacking

    def _expendable(self, rank: Rank, *, is_stalled: bool) -> list[tuple[Pool, Process]]:
        """Return the processes that may be ended for a job of this rank, with the least missed first.

        A job is stalled if its account has no other running in its pool. Only then may it end a process
        that is as urgent as itself and still in use. The ladder never ends another pool's that is in use.
        """

        def may_end(pool: Pool, process: Process) -> bool:
            if process.job:
                return rank.niceness < SPARE <= pool.niceness
            if pool.niceness > rank.niceness or pool.clock() - process.idle_since > UNUSED_SECONDS:
                return True
            return is_stalled and (rank.niceness < SPARE or pool.niceness == rank.niceness)

        found = [(pool, each) for pool in self._pools for each in pool.processes if may_end(pool, each)]
        return sorted(found, key=lambda each: (-each[0].niceness, bool(each[1].job), each[1].idle_since))

    def _free(self, size: int, expendable: list[tuple[Pool, Process]]) -> None:
        for pool, process in expendable:
            if size > 0:
                size -= _held_by(process)
                self._end(pool, process)

    def _end(self, pool: Pool, process: Process) -> None:
        pool.processes.remove(process)
        process.end()

    def _interrupt(self, rank: Rank) -> None:
        for pool in self._pools:
            for process in pool.processes:
                if process.job and rank.may_interrupt(pool.rank(process.job)):
                    process.interrupted.value = True

    def _held(self, besides: Process | None = None) -> int:
        processes = [each for pool in self._pools for each in pool.processes if each is not besides]
        programs = [job for pool in self._pools for job in pool.running if not job.call]
        return sum(map(_held_by, processes)) + sum(job.size for job in programs)

    def _start(self, pool: Pool, job: Job, process: Process | None) -> None:
        pool.waiting.remove(job)
        if job.future.running() or job.future.set_running_or_notify_cancel():
            pool.running.append(job)
            if process:
                pool.assign(job, process)
                self._threads.submit(self._run, pool, job, process)
            else:
                job.future.set_result(None)

    def _run(self, pool: Pool, job: Job, process: Process) -> None:
        assert job.call
        result, failure = None, None
        try:
            result = process.run(job.call)
        except Exception as error:
            failure = error
        with self._lock:
            pool.charge()
            pool.running.remove(job)
            if isinstance(failure, BrokenProcessPool) and process.was_ended and process.job:
                pool.waiting.insert(0, job)
            elif failure:
                job.future.set_exception(failure)
            else:
                job.future.set_result(result)
            process.job, process.idle_since = None, pool.clock()
            self._start_jobs()


def _held_by(process: Process) -> int:
    return process.resident + (process.job.size if process.job else 0)
