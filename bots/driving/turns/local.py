"""These classes run an author's own program on their own machine, with no sandbox. A server never uses them.

Each object plays one seat of one match, so call `fresh` for each seat, and `close` the result afterwards.
`python -m bots.driving.turns.local MAIN` makes a Python bot speak JSON lines.
"""

import bdb
import json
import math
import os
import random
import select
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from bots.kinds.answers import request_body
from bots.kinds.base import Answer, Context, Kind, judge_json
from games.rules import dealing
from games.rules.clock import countdown
from games.rules.observation import Observation
from games.web.outbound.client import MOST_REPLY_BYTES

STARTING_SECONDS = 20
_TOKENS = ("SGTMAJOR_TOKEN", "BOT_TOKEN")


@dataclass
class Local(Kind):
    """This is the base of the bots that run on this machine.

    As with an upload, an answer that took no time means that the bot could not start.
    """

    name = "local"
    remote = False

    def fresh(self) -> Self:
        return replace(self)

    def close(self) -> None:
        """Free any resources that the bot holds."""

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        now = datetime.now(UTC)
        request = request_body(observation | countdown(now + timedelta(seconds=seconds), now))
        if context.match:
            random.seed(dealing.draw(context.match.seed, f"local:{observation['version']}"))
        answer = self._reply(request, seconds)
        if answer.text:
            answer = replace(
                judge_json(observation, answer.text), text=answer.text, elapsed_ms=answer.elapsed_ms
            )
        return replace(answer, request=request)

    def _reply(self, request: str, seconds: float) -> Answer:
        """Return an answer that has either the reply's `text`, still to be judged, or a fault."""
        raise NotImplementedError


@dataclass
class InProcess(Local):
    """This bot is a Python file imported into this process.

    It never times out, so that a debugger may pause it.
    """

    main: Path
    _choose: Callable[[Any], Any] | None = field(default=None, init=False)
    _modules: dict[str, ModuleType] = field(default_factory=dict, init=False)

    def load(self) -> Answer | None:
        """Import the file unless that is already done. Return the fault if it fails."""
        if self._choose:
            return None
        spec = spec_from_file_location(f"_bot_{self.main.stem}", self.main)
        assert spec and spec.loader  # noqa: PT018
        module = self._modules[spec.name] = module_from_spec(spec)
        try:
            with self._in_own_folder():
                spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            return _crash(error)
        if not callable(getattr(module, "choose", None)):
            return Answer(verdict="crashed", detail="The file must define a function choose(observation).")
        self._choose = module.choose
        return None

    def _reply(self, request: str, seconds: float) -> Answer:
        if fault := self.load():
            return fault
        assert self._choose
        started = time.monotonic()
        try:
            with self._in_own_folder():
                chosen = self._choose(json.loads(request))
        except (Exception, SystemExit) as error:
            return replace(_crash(error), elapsed_ms=_since(started))
        try:
            text = json.dumps(chosen if isinstance(chosen, dict) else {"choice": chosen})
        except (TypeError, ValueError, RecursionError):
            detail = f'choose() must return a list of strings, such as ["KS"], not {type(chosen).__name__}.'
            return Answer(verdict="garbled", detail=detail, elapsed_ms=_since(started))
        return Answer(text=text, elapsed_ms=_since(started))

    @contextmanager
    def _in_own_folder(self) -> Iterator[None]:
        """Switch to the bot's folder and its own modules, since two bots may both have a helpers.py."""
        folder = self.main.parent
        sys.path.insert(0, str(folder))
        sys.modules.update(self._modules)
        # Make the bot's file `__main__`, as the sandbox does, so that a pickle finds its trainer's classes
        # there.
        our_main, sys.modules["__main__"] = sys.modules["__main__"], self._modules[f"_bot_{self.main.stem}"]
        known = len(sys.modules)
        try:
            with chdir(folder), redirect_stdout(sys.stderr):
                yield
        finally:
            sys.modules["__main__"] = our_main
            if len(sys.modules) > known:
                new = dict(list(sys.modules.items())[known:])
                own = {name for name, module in new.items() if "." not in name and _is_in(folder, module)}
                own.update(self._modules)
                self._modules |= {name: new[name] for name in new if name.partition(".")[0] in own}
            for name in self._modules:
                sys.modules.pop(name, None)
            with suppress(ValueError):
                sys.path.remove(str(folder))


@dataclass
class Subprocess(Local):
    """This bot is a program that answers each line of input with a line.

    After a failure it is started again.
    """

    command: Sequence[str]
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _has_answered: bool = field(default=False, init=False)

    @classmethod
    def of_python(cls, main: Path) -> Self:
        return cls([sys.executable, "-P", "-m", __name__, str(main)])

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            environment = {name: value for name, value in os.environ.items() if name not in _TOKENS}
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                self.command, 0, stdin=pipe, stdout=pipe, env=environment, start_new_session=True
            )
        return self._process

    def kill(self) -> None:
        """Kill the program and any processes that it started. Unlike `close`, any thread may call this."""
        if process := self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        if self._process:
            with self._process:
                self.kill()
        self._process, self._has_answered = None, False

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        answer = await super().ask(observation, seconds, context)
        # Stop the program after a failure, or a late or stray line would answer the next turn.
        if answer.verdict not in ("ok", "illegal"):
            self.close()
        return answer

    def _reply(self, request: str, seconds: float) -> Answer:
        try:
            process = self.start()
        except OSError as error:
            return Answer(verdict="unreachable", detail=f"Cannot run {self.command[0]}: {error.strerror}.")
        started, patience = time.monotonic(), seconds + (0 if self._has_answered else STARTING_SECONDS)
        line = _exchange_lines(process, request.encode() + b"\n", started + patience)
        elapsed_ms = min(_since(started), math.ceil(1000 * seconds)) if self._has_answered else 1
        self._has_answered = True
        if line is None:
            detail = f"No whole line came within {patience:.2f} seconds. Flush the output after each."
            return Answer(verdict="timeout", detail=detail, elapsed_ms=math.ceil(1000 * seconds))
        if len(line) > MOST_REPLY_BYTES:
            detail = f"The reply is longer than {MOST_REPLY_BYTES // 1024} KB."
            return Answer(verdict="too_large", detail=detail, elapsed_ms=elapsed_ms)
        if not line:
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            detail = f"The program ended, with status {process.returncode}, before it answered."
            return Answer(verdict="exited", detail=detail, elapsed_ms=elapsed_ms)
        return Answer(text=line.decode(errors="replace"), elapsed_ms=elapsed_ms)


def _exchange_lines(process: subprocess.Popen[bytes], line: bytes, deadline: float) -> bytes | None:
    """Send a line and return the reply, up to a newline or the end of the output. Return None on timeout."""
    assert process.stdin and process.stdout  # noqa: PT018
    os.set_blocking(process.stdin.fileno(), False)
    reply = b""
    while b"\n" not in reply and len(reply) <= MOST_REPLY_BYTES:
        waiting = ([], [process.stdin]) if line else ([process.stdout], [])
        if not any(select.select(*waiting, [], max(0, deadline - time.monotonic()))):
            return None
        if line:
            try:
                line = line[process.stdin.write(line) or 0 :]
            except BrokenPipeError:
                line = b""
        elif chunk := process.stdout.read(MOST_REPLY_BYTES + 1):
            reply += chunk
        else:
            break
    return reply


def _is_in(folder: Path, module: ModuleType) -> bool:
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or "/"]
    return any(Path(place).parent == folder for place in places)


def _since(started: float) -> int:
    return max(1, round(1000 * (time.monotonic() - started)))


def _crash(error: BaseException) -> Answer:
    if isinstance(error, bdb.BdbQuit):
        raise KeyboardInterrupt from error
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if frame.filename != __file__ and "<frozen " not in frame.filename
    ]
    where = (
        f" at line {report.stack[-1].lineno} of {Path(report.stack[-1].filename).name}"
        if report.stack
        else ""
    )
    verdict, did = (
        ("exited", "exited")
        if isinstance(error, SystemExit)
        else ("crashed", f"raised {type(error).__name__}")
    )
    return Answer(verdict=verdict, detail=f"The bot {did}{where}.", traceback="".join(report.format()))


def _speak_json_lines(main: Path) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever the bot prints, even from C, must not be taken for a reply.
    bot = InProcess(main)
    if fault := bot.load():
        sys.exit(fault.traceback or fault.detail)
    for line in sys.stdin:
        answer = bot._reply(line, math.inf)
        if not answer.text:
            sys.exit(answer.traceback or answer.detail)
        print(answer.text, file=replies, flush=True)


if __name__ == "__main__":
    _speak_json_lines(Path(sys.argv[1]))
