"""Who runs, who waits and who makes way. Time moves only when a test moves it, and jobs end when it says."""

import errno
import os
import signal
import threading
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from queue import SimpleQueue

import pytest

from bots.kinds import ledger, pools, processes
from bots.kinds.fair_queue import LEAD_SECONDS, Job
from bots.kinds.pools import SPARE, Pool
from bots.kinds.scheduler import UNUSED_SECONDS, Scheduler
from bots.sandbox import memory
from bots.sandbox.limits import MEGABYTE
from tests.support.servers import until

PEOPLE, ARENAS = 0, 4


class Pretended(processes.Process):
    """A process whose job is to take a result from a queue."""

    def run(self, call):
        self.results = call.__self__
        if self.was_ended or (result := call()) == "killed":
            raise BrokenProcessPool
        return result

    def end(self):
        self.was_ended = True
        if self.job:
            until(lambda: getattr(self, "results", None) is self.job.call.__self__, every=0.001)
            self.results.put("killed")


class Server:
    """One of the service's processes. Of a budget of 2,048 MB, 1,792 may be claimed; a process holds 100."""

    def __init__(self, folder):
        self.now, self.scheduler = 1000.0, Scheduler(lambda: folder)
        self.scheduler.tick()

    def pool(self, niceness=ARENAS, size=1):
        return Pool(niceness, lambda: size, lambda: self.now)

    def add(self, pool, account, megabytes=1, match=None):
        job = Job(megabytes * MEGABYTE, SimpleQueue().get, match, account)
        self.scheduler.add(pool, job)
        return job

    def wait(self, seconds=1):
        self.now += seconds
        self.scheduler.tick()

    def finish(self, job):
        job.call.__self__.put("done")
        assert job.future.result(60) == "done"
        self.scheduler.tick()


@pytest.fixture
def new_server(tmp_path, monkeypatch):
    monkeypatch.setenv(memory.SETTING, "2048")
    monkeypatch.setattr(memory, "resident", lambda: 0)
    monkeypatch.setattr(pools, "Process", Pretended)
    monkeypatch.setattr(ledger, "SILENT_SECONDS", 3600)
    servers = []
    yield lambda: servers.append(Server(tmp_path)) or servers[-1]
    for each in servers:
        for pool in each.scheduler._pools:
            pool.waiting.clear()
        for job in [job for pool in each.scheduler._pools for job in pool.running if job.call]:
            job.call.__self__.put("done")


@pytest.fixture
def server(new_server):
    return new_server()


def interrupted(pool):
    return [each.job for each in pool.processes if each.job and each.interrupted.value]


def test_the_account_that_has_used_least_time_goes_next_however_many_jobs_it_took(server):
    pool = server.pool()
    for account, seconds in (("long", 9), ("short", 1), ("short", 1), ("short", 1)):
        job = server.add(pool, account)
        server.wait(seconds)
        server.finish(job)
    blockers = server.add(pool, "first"), server.add(pool, "second")
    server.wait()
    waiting = [server.add(pool, account) for account in ("long", "short", "new")]
    server.finish(blockers[0])
    order = []
    for _ in waiting:
        order.append(pool.running[-1].account)
        server.finish(pool.running[-1])
    assert order == ["new", "short", "long"]


def test_time_used_long_ago_is_forgotten(server):
    pool = server.pool()
    for account, seconds, pause in (("earlier", 50, 600), ("later", 2, 0)):
        job = server.add(pool, account)
        server.wait(seconds)
        server.finish(job)
        server.wait(pause)
    assert pool.rank(Job(0, account="earlier")) < pool.rank(Job(0, account="later"))


def test_one_account_fills_a_pool_but_another_still_starts_and_then_takes_its_share(server):
    pool = server.pool(size=2)
    greedy = [server.add(pool, "greedy", match=number) for number in range(4)]
    server.wait(2 * LEAD_SECONDS)
    assert (pool.running, interrupted(pool)) == (greedy[:2], [])
    small = [server.add(pool, "small", match=name) for name in "ab"]
    server.wait()
    assert (pool.running, interrupted(pool)) == ([*greedy[:2], small[0]], greedy[:2])
    server.finish(greedy[0])
    server.finish(greedy[1])
    assert [job.account for job in pool.running] == ["small", "small", "greedy"]


def test_the_ladders_accounts_share_its_processes_and_get_no_extra_one(server):
    pool = server.pool(SPARE)
    first, _, other = (server.add(pool, account) for account in "aab")
    server.wait(2 * LEAD_SECONDS)
    assert (pool.running, interrupted(pool)) == ([first], [first])
    server.finish(first)
    assert pool.running == [other]


def test_accounts_that_are_nearly_level_do_not_interrupt_each_other(server):
    pool = server.pool()
    server.add(pool, "a"), server.add(pool, "b"), server.add(pool, "c")
    server.wait()
    server.wait(LEAD_SECONDS / 2)
    assert (len(pool.running), interrupted(pool)) == (2, [])


def test_a_loaded_table_keeps_its_process_and_goes_before_its_accounts_new_ones(server):
    pool = server.pool()
    server.finish(server.add(pool, "a", match="loaded"))
    other = server.add(pool, "a", match="other")
    server.add(pool, "a", match="new")
    again = server.add(pool, "a", match="loaded")
    server.finish(other)
    assert (pool.running, len(pool.processes)) == ([again], 1)


def test_work_waits_for_room_and_smaller_work_does_not_pass_it(server):
    pool, ladder = server.pool(size=5), server.pool(SPARE)
    jobs = [server.add(pool, "a", 700) for _ in range(3)]
    server.add(ladder, "b")
    assert (pool.running, ladder.running) == (jobs[:2], [])
    server.finish(jobs[0])
    assert (pool.running, len(ladder.running)) == (jobs[1:], 1)


def test_a_job_larger_than_the_budget_runs_alone(server):
    pool = server.pool(size=2)
    small, large = server.add(pool, "a"), server.add(pool, "a", 5000)
    assert pool.running == [small]
    server.finish(small)
    assert pool.running == [large]


def test_an_arena_makes_way_when_a_person_needs_its_memory(server):
    arenas, people = server.pool(), server.pool(PEOPLE)
    table, move = server.add(arenas, "a", 1600), server.add(people, "b", 200)
    assert (people.running, interrupted(arenas)) == ([], [table])
    server.finish(table)
    assert people.running == [move]


def test_the_ladder_is_killed_for_anothers_room_and_its_job_is_run_again(server):
    ladder, arenas = server.pool(SPARE), server.pool()
    trio, table = server.add(ladder, "a", 1000), server.add(arenas, "b", 1000)
    assert (arenas.running, ladder.processes) == ([table], [])
    until(lambda: ladder.waiting == [trio], every=0.001)
    server.finish(table)
    server.finish(trio)


def test_bots_that_are_loaded_but_idle_give_up_their_memory_though_not_at_once_to_the_ladder(server):
    people, arenas, ladder = server.pool(PEOPLE), server.pool(), server.pool(SPARE)

    def leave_loaded():
        server.finish(server.add(people, "a", match="lasting"))
        people.processes[0].resident = 1500 * MEGABYTE

    leave_loaded()
    server.finish(server.add(arenas, "b", 500))
    assert people.processes == []
    leave_loaded()
    trio = server.add(ladder, "c", 500)
    assert (ladder.running, len(people.processes)) == ([], 1)
    server.wait(UNUSED_SECONDS + 1)
    assert (ladder.running, people.processes) == ([trio], [])


def test_compilers_hold_half_of_the_budget_at_most_and_hold_up_nothing_else(server):
    compilers, arenas, started = server.pool(2), server.pool(), threading.Event()

    def second():
        with server.scheduler.holding(compilers, Job(768 * MEGABYTE)):
            started.set()

    with server.scheduler.holding(compilers, Job(768 * MEGABYTE)):
        threading.Thread(target=second).start()
        until(lambda: compilers.waiting, every=0.001)
        server.finish(server.add(arenas, "a", 500))
        assert not started.is_set()
    assert started.wait(60)


def test_processes_on_one_machine_share_the_budget_and_make_way_for_each_other(new_server):
    worker, web = new_server(), new_server()
    arenas, people = worker.pool(), web.pool(PEOPLE)
    tables = [worker.add(arenas, "a", 1600) for _ in range(2)]
    hint = web.add(people, "b", 1600)
    web.wait(), worker.wait()
    assert (people.running, interrupted(arenas)) == ([], tables[:1])
    worker.finish(tables[0])
    worker.wait(), web.wait()
    assert (people.running, arenas.running, arenas.processes) == ([hint], [], [])
    web.finish(hint)
    worker.wait(), worker.wait(), web.wait(), web.wait(), worker.wait()
    assert arenas.running == tables[1:]


@pytest.mark.parametrize("how", ["dies", "freezes"])
def test_nobody_waits_for_a_process_that(how, new_server, monkeypatch):
    lost, other = new_server(), new_server()
    lost.add(lost.pool(), "a", 1000)
    pool = other.pool()
    job = other.add(pool, "b", 1000)
    assert pool.running == []
    if how == "dies":
        lost.scheduler.ledger.close()
    else:
        monkeypatch.setattr(ledger, "SILENT_SECONDS", 0)
    other.wait()
    assert pool.running == [job]


def test_a_real_child_reports_errors_and_is_replaced_when_it_dies(tmp_path):
    scheduler, pool = Scheduler(lambda: tmp_path), Pool(0, lambda: 1)

    def run(call):
        scheduler.add(pool, job := Job(0, call))
        return job.future.result(120)

    first = run(os.getpid)
    with pytest.raises(TypeError, match="getenv"):
        run(os.getenv)
    assert run(os.getpid) == first
    with pytest.raises(BrokenProcessPool):
        run(partial(os.kill, first, signal.SIGKILL))
    assert run(os.getpid) != first
    scheduler.stop()


def test_a_large_compiler_leaves_room_for_a_small_one_on_a_machine_of_2_gb(server, monkeypatch):
    monkeypatch.setenv(memory.SETTING, "1750")
    small, large = (Job(size) for size in memory.for_compiler())
    server.scheduler.add(server.pool(), large)
    server.scheduler.add(server.pool(2), small)
    assert (large.future.done(), small.future.done()) == (True, True)


def test_stopping_ends_the_wait_for_a_job_that_was_to_be_run_again(server):
    ladder, arenas = server.pool(SPARE), server.pool()
    trio, _ = server.add(ladder, "a", 1000), server.add(arenas, "b", 1000)
    until(lambda: ladder.waiting == [trio], every=0.001)
    server.scheduler.stop(ladder)
    assert isinstance(trio.future.exception(0), BrokenProcessPool)


def test_a_job_starts_while_the_process_can_open_no_more_files(server, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    pool = server.pool()
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", refuse)
        job = server.add(pool, "a")
    server.finish(job)


def test_the_scheduler_keeps_ticking_after_an_error(server, monkeypatch, caplog):
    errors = [RuntimeError("No more threads."), SystemExit()]

    def tick():
        raise errors.pop(0)

    monkeypatch.setattr(server.scheduler, "tick", tick)
    with pytest.raises(SystemExit):
        server.scheduler._keep_ticking()
    assert "No more threads." in caplog.text
