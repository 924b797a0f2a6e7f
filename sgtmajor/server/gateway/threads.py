"""These thread pools serve callers in turn, so that no caller can take every thread."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_LONGEST_REST_SECONDS = 30


class Sender(NamedTuple):
    address: str
    credentials: str
    """This is the token or session id, or else the address.

    It is unchecked, so callers take turns by address first.
    """


class Threads:
    """A pool that limits how many threads each sender holds. Use it only from the event loop."""

    def __init__(
        self, name: str, size: int, *, per_sender: int, per_address: int | None = None, rest: float = 0
    ) -> None:
        """A request that ends still counts against its address, for `rest` times its processor time."""
        self._rest = rest
        self._pool = ThreadPoolExecutor(size, name)
        self._free, self._per_sender, self._per_address = size, per_sender, per_address or size
        self._held: Counter[str] = Counter()
        self._held_at: Counter[str] = Counter()
        self._waiting: dict[str, dict[str, deque[asyncio.Future[None]]]] = {}

    async def run(self, sender: Sender, function: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        turn = loop.create_future()
        self._waiting.setdefault(sender.address, {}).setdefault(sender.credentials, deque()).append(turn)
        self._give_turns()
        seconds = 0.0

        def timed() -> T:
            nonlocal seconds
            started = time.thread_time()
            try:
                return function()
            finally:
                seconds = time.thread_time() - started

        try:
            await turn
            return await loop.run_in_executor(self._pool, timed if self._rest else function)
        finally:
            if not turn.cancelled():
                self._free += 1
                self._held -= Counter([sender.credentials])
                if rest := min(self._rest * seconds, _LONGEST_REST_SECONDS):
                    loop.call_later(rest, self._release, sender.address)
                    self._give_turns()
                else:
                    self._release(sender.address)

    def _release(self, address: str) -> None:
        self._held_at -= Counter([address])
        self._give_turns()

    def _give_turns(self) -> None:
        while self._free and (sender := self._next_sender()):
            # Taking a queue out and putting it back sends it to the end of the line.
            queues = self._waiting.pop(sender.address)
            queue = queues.pop(sender.credentials)
            turn = queue.popleft()
            if queue:
                queues[sender.credentials] = queue
            if queues:
                self._waiting[sender.address] = queues
            if not turn.cancelled():
                self._free -= 1
                self._held[sender.credentials] += 1
                self._held_at[sender.address] += 1
                turn.set_result(None)

    def _next_sender(self) -> Sender | None:
        for address, queues in self._waiting.items():
            if self._held_at[address] >= self._per_address:
                continue
            for credentials in queues:
                if self._held[credentials] < self._per_sender:
                    return Sender(address, credentials)
        return None
