"""The author's main.py, as the runner loads and calls it.

A reply is the bot's JSON. A failure is "!" and then JSON with a verdict, a detail and a traceback.
"""

import gc
import io
import itertools
import json
import logging
import os
import random
import socket
import sys
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

from bots.sandbox.guest import library
from bots.sandbox.guest.files import ROOT, Folder

_FRAMES_SHOWN = 20


class Program:
    def __init__(self, fetch: Callable[[str], str], write: Callable[[str], None]) -> None:
        """Prepare the interpreter. This runs once, while the runner is built."""
        self._fetch, self._output = fetch, _Output(write)
        self._choose: Callable[[Any], Any]
        library.import_all()
        vars(time)["sleep"] = _refusal("A bot cannot sleep in the sandbox.")
        # These would count from a moment of the build, which differs between machines.
        vars(time).update(process_time=time.monotonic, process_time_ns=time.monotonic_ns)
        vars(logging)["_startTime"] = 0
        no_network = _refusal("The sandbox has no network.")
        vars(socket).update(getaddrinfo=no_network, gethostbyname=no_network)
        socket.socket.__init__ = no_network  # type: ignore[method-assign]
        _seed_cheaply()
        gc.collect()
        gc.freeze()  # Otherwise each match's first collection would walk, and so copy, the whole library.

    def load(self, sizes: str) -> str:
        os.environ.clear()
        sys.argv = ["main.py"]
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._output, self._output
        random.seed()
        Folder(json.loads(sizes), self._fetch).mount()
        try:
            main = import_module("main")
        except BaseException as error:
            return _explain(error)
        if not callable(getattr(main, "choose", None)):
            return _failure("crashed", "The file must define a function choose(observation).")
        self._choose = main.choose
        return ""

    def watch(self, seconds: float) -> None:
        """Raise TimeoutError inside the bot after `seconds`, to get a traceback. This slows the bot down."""
        stop_at, steps = time.monotonic() + seconds, itertools.count()

        def trace(*event: object) -> Any:
            if next(steps) % 1000 == 0 and time.monotonic() > stop_at:
                raise TimeoutError("The bot was still thinking here.")
            return trace

        sys.settrace(trace)

    def choose(self, observation: str) -> str:
        try:
            answer = self._choose(json.loads(observation))
        except BaseException as error:
            return _explain(error)
        try:
            return json.dumps(answer if isinstance(answer, dict) else {"choice": answer})
        except (TypeError, ValueError, RecursionError):
            detail = f'choose() must return a list of strings, such as ["KS"], not {type(answer).__name__}.'
            return _failure("garbled", detail)


class _Output(io.TextIOBase):
    """An unbuffered stream, so that what a bot printed survives its running out of time."""

    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text.encode(errors="replace").decode())
        return len(text)


def _seed_cheaply() -> None:
    """Seed generators from 16 bytes. Fetching the usual 2,496 took half of a bot's loading time."""
    seed = random.Random.seed

    def seed_from_16_bytes(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, int.from_bytes(os.urandom(16)) if a is None else a, version)

    random.Random.seed = seed_from_16_bytes  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise PermissionError(reason)

    return refuse


def _explain(error: BaseException) -> str:
    """Return the failure reply for an exception, with only the author's own frames in its traceback."""
    traceback.clear_frames(error.__traceback__)  # After a MemoryError, this makes room to go on.
    frames = [
        each for each in traceback.walk_tb(error.__traceback__) if _is_authors(each[0].f_code.co_filename)
    ]
    stack = traceback.StackSummary.extract(iter(frames[-_FRAMES_SHOWN:]))
    lines = ["Traceback (most recent call last):\n", *stack.format()] if stack else []
    text = "".join(lines + traceback.format_exception_only(error)).replace(f'"{ROOT}/', '"')
    place = (stack[-1].filename, stack[-1].lineno) if stack else None
    if isinstance(error, SyntaxError) and _is_authors(error.filename or ""):
        place = (error.filename or "", error.lineno)
    where = f" at line {place[1]} of {place[0].removeprefix(f'{ROOT}/')}" if place else ""
    if isinstance(error, ModuleNotFoundError):
        return _failure("crashed", f"The sandbox has no module named {error.name}, imported{where}.", text)
    if isinstance(error, MemoryError):
        return _failure("out_of_memory", f"The bot ran out of memory{where}.", text)
    if isinstance(error, SystemExit):
        return _failure("exited", f"The bot exited{where}.", text)
    for cause in (error, error.__context__):  # urllib wraps the refusal in an error of its own.
        if isinstance(cause, PermissionError):
            return _failure("blocked", f"{cause.strerror or cause}".rstrip(".") + f". It tried{where}.", text)
    return _failure("crashed", f"The bot raised {type(error).__name__}{where}.", text)


def _is_authors(path: str) -> bool:
    return path.startswith(f"{ROOT}/")


def _failure(verdict: str, detail: str, text: str = "") -> str:
    return "!" + json.dumps({"verdict": verdict, "detail": detail, "traceback": text[-4000:]})
