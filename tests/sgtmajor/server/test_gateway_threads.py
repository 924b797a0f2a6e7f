import asyncio
import threading
from itertools import count

from sgtmajor.server.gateway import threads as module
from sgtmajor.server.gateway.threads import Sender, Threads


def test_one_address_with_many_credentials_leaves_threads_for_another():
    threads, gate = Threads("test", 3, per_sender=1, per_address=2), threading.Event()

    async def crowd_then_another():
        crowd = [threads.run(Sender("crowd", str(token)), lambda: gate.wait(20)) for token in range(5)]
        return await asyncio.gather(*crowd, threads.run(Sender("another", "token"), gate.set))

    assert asyncio.run(crowd_then_another()) == [True] * 5 + [None]


def test_an_address_rests_for_the_time_that_it_used_while_others_are_served(monkeypatch):
    monkeypatch.setattr(module.time, "thread_time", count(step=5).__next__)
    threads, served, rests = Threads("test", 1, per_sender=1, rest=4), [], []

    async def scene():
        monkeypatch.setattr(asyncio.get_running_loop(), "call_later", lambda *rest: rests.append(rest))
        await threads.run(Sender("greedy", "a token"), lambda: served.append("first"))
        again = asyncio.create_task(threads.run(Sender("greedy", "another"), lambda: served.append("again")))
        await asyncio.sleep(0)
        await threads.run(Sender("other", "token"), lambda: served.append("other"))
        seconds, end_rest, address = rests[0]
        assert (served, seconds) == (["first", "other"], 20)
        end_rest(address)
        await again

    asyncio.run(scene())
    assert served == ["first", "other", "again"]
