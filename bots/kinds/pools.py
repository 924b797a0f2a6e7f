"""A queue of jobs with the processes that run them, and the rules for which job gets which process."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from bots.kinds.fair_queue import FairQueue, Job
from bots.kinds.processes import Process

SPARE = 10
"""The ladder's niceness. It gets no extra process, and its jobs are killed when others need their memory."""
PATIENCE_SECONDS = 0.25
"""A job waits this long before the extra process is started for it, since most jobs end sooner."""
IN_USE_SECONDS = 5
"""For this long after a job, the same account is expected to want the process again."""
_MATCHES_REMEMBERED = 1000


class Pool(FairQueue):
    """A pool runs `size` jobs at once, and one more for an account that has none running.

    So one account can fill the machine but cannot keep another waiting, however long its jobs are.
    """

    def __init__(
        self, niceness: int, size: Callable[[], int], clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(niceness, clock)
        self._size = size
        self.processes: list[Process] = []
        self._process_of_match: OrderedDict[Hashable, Process] = OrderedDict()

    def loaded_in(self, job: Job) -> Process | None:
        """Return the process in which the job's bots are loaded."""
        process = self._process_of_match.get(job.match)
        return process if process in self.processes else None

    def process_for(self, job: Job) -> Process | None:
        """Return an idle or new process for the job, or None if it must wait."""
        size, is_newcomer = self._size(), self.niceness < SPARE and not self.running_for(job.account)
        if len(self.running) >= size + is_newcomer:
            return None
        self.processes = [each for each in self.processes if each.job or not each.has_died]
        if loaded := self.loaded_in(job):
            return None if loaded.job else loaded
        now, idle = self.clock(), [each for each in self.processes if not each.job]
        if own := [each for each in idle if each.last_account == job.account]:
            return own[0]
        oldest = min(idle, key=lambda each: each.idle_since, default=None)
        # A match keeps to its process, so it avoids one that another account is using.
        if oldest and (job.match is None or now - oldest.idle_since > IN_USE_SECONDS):
            return oldest
        has_waited = now - job.queued_at >= PATIENCE_SECONDS
        if len(self.processes) < size + (has_waited and is_newcomer):
            return Process(self.niceness)
        return oldest

    def assign(self, job: Job, process: Process) -> None:
        if process not in self.processes:
            self.processes.append(process)
        process.job, process.last_account, process.interrupted.value = job, job.account, False
        if job.match is not None:
            self._process_of_match[job.match] = process
            self._process_of_match.move_to_end(job.match)
            if len(self._process_of_match) > _MATCHES_REMEMBERED:
                self._process_of_match.popitem(last=False)

    def interrupt_for(self, job: Job) -> None:
        """Ask the jobs that are in this one's way to return early, if their accounts are far enough ahead."""
        loaded = self.loaded_in(job)
        for process in [loaded] if loaded and loaded.job else self.processes:
            if process.job and self.rank(job).may_interrupt(self.rank(process.job)):
                process.interrupted.value = True
