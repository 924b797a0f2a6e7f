"""The author's main.py, as the runner loads and calls it.

A reply is the bot's JSON. A failure is "!" and then JSON with a verdict, a detail and a traceback.
"""

import gc
import itertools
import json
import logging
import os
import posixpath
import random
import socket
import sys
import time
import traceback
from collections.abc import Callable
from importlib.util import module_from_spec
from typing import Any, NoReturn

from bots.sandbox.guest import library, streams
from bots.sandbox.guest.files import ROOT, Folder
from bots.sandbox.near_match import near_match

_FRAMES_SHOWN = 20
_NUMERICAL = {"numpy", "scipy", "sklearn", "torch", "jax", "keras", "tensorflow", "onnxruntime"}


class Program:
    def __init__(self, fetch: Callable[[str], str], write: Callable[[str], None]) -> None:
        """Prepare the interpreter. This runs once, while the runner is built."""
        self._fetch, self._write = fetch, write
        self._folder: Folder
        self._home = ROOT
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

    def load(self, listing: str) -> str:
        """Import main.py. `listing` is JSON with its path, and the size of each file."""
        main_path, sizes = json.loads(listing)
        os.environ.clear()
        self._home = posixpath.dirname(f"{ROOT}/{main_path}")
        sys.argv = ["main.py"]
        streams.install(self._write)
        random.seed()
        self._folder = Folder(sizes, self._fetch)
        self._folder.mount(self._home)
        spec = sys.path_hooks[0](self._home).find_spec("main")
        assert spec and spec.loader  # noqa: PT018
        # Pickles look for the trainer's classes in __main__. Its __name__ is "main", as it is not a script.
        main = sys.modules["main"] = sys.modules["__main__"] = module_from_spec(spec)
        try:
            spec.loader.exec_module(main)
        except BaseException as error:
            return self._explain(error)
        finally:
            streams.flush()
        if not callable(getattr(main, "choose", None)):
            name = main_path if "/" in main_path else "The file"
            return _failure("crashed", f"{name} must define a function choose(observation).")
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
            return self._explain(error)
        finally:
            streams.flush()
        try:
            return json.dumps(answer if isinstance(answer, dict) else {"choice": answer})
        except (TypeError, ValueError, RecursionError):
            detail = f'choose() must return a list of strings, such as ["KS"], not {type(answer).__name__}.'
            return _failure("garbled", detail)

    def _explain(self, error: BaseException) -> str:
        return _explain(error, self._home, self._suggestion(error))

    def _suggestion(self, error: BaseException) -> str:
        """Return a sentence that names the file or module that the author may have meant, or ""."""
        if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
            paths = [*self._folder.files, *self._folder.folders]
            return near_match(error.filename, paths, self._folder.absolute("."))
        if not isinstance(error, ModuleNotFoundError) or not error.name:
            return ""
        if error.name.partition(".")[0] in _NUMERICAL:
            return " Use sgtmajor.kit.networks, or play from your own machine with sgtmajor connect."
        near = near_match(error.name.replace(".", "/") + ".py", self._folder.files, self._home)
        return near or " If it is pure Python, put it in your zip."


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


def _explain(error: BaseException, home: str, suggestion: str) -> str:
    """Return the failure reply for an exception, with only the author's own frames in its traceback."""
    traceback.clear_frames(error.__traceback__)  # After a MemoryError, this makes room to go on.
    frames = [
        each for each in traceback.walk_tb(error.__traceback__) if _is_authors(each[0].f_code.co_filename)
    ]
    stack = traceback.StackSummary.extract(iter(frames[-_FRAMES_SHOWN:]))
    lines = ["Traceback (most recent call last):\n", *stack.format()] if stack else []
    text = "".join(lines + traceback.format_exception_only(error)).replace(f'"{home}/', '"')
    place = (stack[-1].filename, stack[-1].lineno) if stack else None
    if isinstance(error, SyntaxError) and _is_authors(error.filename or ""):
        place = (error.filename or "", error.lineno)
    where = f" at line {place[1]} of {posixpath.relpath(place[0], home)}" if place else ""
    if isinstance(error, ModuleNotFoundError):
        detail = f"The sandbox has no module named {error.name}, imported{where}.{suggestion}"
        return _failure("crashed", detail, text)
    if isinstance(error, MemoryError):
        return _failure("out_of_memory", f"The bot ran out of memory{where}.", text)
    if isinstance(error, SystemExit):
        return _failure("exited", f"The bot exited{where}.", text)
    for cause in (error, error.__context__):  # urllib wraps the refusal in an error of its own.
        if isinstance(cause, PermissionError):
            return _failure("blocked", f"{cause.strerror or cause}".rstrip(".") + f". It tried{where}.", text)
    return _failure("crashed", f"The bot raised {type(error).__name__}{where}.{suggestion}", text)


def _is_authors(path: str) -> bool:
    return path.startswith(f"{ROOT}/")


def _failure(verdict: str, detail: str, text: str = "") -> str:
    return "!" + json.dumps({"verdict": verdict, "detail": detail, "traceback": text[-4000:]})
