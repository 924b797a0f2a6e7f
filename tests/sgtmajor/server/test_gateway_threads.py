import asyncio
import threading

from sgtmajor.server.gateway.threads import Sender, Threads


def test_one_address_with_many_credentials_leaves_threads_for_another():
    threads, gate = Threads("test", 3, per_sender=1, per_address=2), threading.Event()

    async def crowd_then_another():
        crowd = [threads.run(Sender("crowd", str(token)), lambda: gate.wait(20)) for token in range(5)]
        return await asyncio.gather(*crowd, threads.run(Sender("another", "token"), gate.set))

    assert asyncio.run(crowd_then_another()) == [True] * 5 + [None]
