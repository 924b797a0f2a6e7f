import multiprocessing
import threading
from concurrent.futures import Future

import pytest

from bots.kinds import thinking


def test_a_prefork_worker_can_renew_its_lease_while_it_thinks(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    renewed = threading.Event()
    assert thinking.wait_for(thinking.ProcessPool(0).submit(renewed.wait, 60), meanwhile=renewed.set)


def test_a_job_that_fails_with_a_timeout_is_not_waited_for():
    job = Future()
    job.set_exception(TimeoutError("its own"))
    with pytest.raises(TimeoutError, match="its own"):
        thinking.wait_for(job, meanwhile=lambda: pytest.fail("It is still waiting."))
