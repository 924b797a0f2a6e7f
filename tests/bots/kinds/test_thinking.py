import multiprocessing
import threading
from concurrent.futures import Future

import pytest

from bots.kinds import thinking
from bots.kinds.fair_queue import FairQueue, on_behalf_of


def test_accounts_take_turns_however_many_jobs_one_has_queued():
    queue, begun, gate, order = FairQueue(1), threading.Event(), threading.Event(), []
    queue.submit(lambda: (begun.set(), gate.wait()))
    begun.wait()
    jobs = []
    for account in "aaaabc":
        with on_behalf_of(account):
            jobs.append(queue.submit(lambda account=account: order.append(account)))
    gate.set()
    for job in jobs:
        job.result(60)
    assert "".join(order) == "abcaaa"


def test_a_prefork_worker_can_renew_its_lease_while_it_thinks(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    renewed = threading.Event()
    assert thinking.wait_for(thinking.ProcessPool(0).submit(renewed.wait, 60), meanwhile=renewed.set)


def test_a_job_that_fails_with_a_timeout_is_not_waited_for():
    job = Future()
    job.set_exception(TimeoutError("its own"))
    with pytest.raises(TimeoutError, match="its own"):
        thinking.wait_for(job, meanwhile=lambda: pytest.fail("It is still waiting."))
