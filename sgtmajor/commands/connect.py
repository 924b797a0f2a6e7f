"""Play a program on this machine as a polling bot. Put the bot's own token in BOT_TOKEN."""

import os
import queue
import signal
import sys
import threading
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from http import HTTPStatus
from random import Random

from bots.driving.turns.local import InProcess, Subprocess
from bots.kinds.answers import OK
from bots.kinds.base import Answer, Context, Host, Kind
from bots.kinds.blocking import run_blocking
from bots.kinds.polling import Polling
from bots.kinds.positions import sample_positions
from games.rules.observation import Observation
from games.web.outbound.addresses import EVERYWHERE
from games.web.outbound.client import caller_for
from sgtmajor.commands import bots_to_run
from sgtmajor.commands.server import Server, ServerError

_HOW_TO_GET_A_TOKEN = "Register a bot with no URL, and put the token that comes with it in BOT_TOKEN."
_LONG_POLL_SECONDS = 30
_BUSY_POLL_SECONDS = 0.1
_RETRY_SECONDS = 1
_FIRST_TRY_SECONDS = 120
_QUIET_SECONDS, _QUIET_BETWEEN_ROUNDS_SECONDS = 30, 2
"""After this long without a turn, a match's thread asks the server whether the match has ended."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path",
        metavar="PATH",
        help="A .py, .js, .zip or .wasm file, a bot's folder, or a program that speaks JSON lines.",
    )
    parser.add_argument("--server", default="http://127.0.0.1:8000", metavar="URL", help="(%(default)s)")


def run(arguments: Namespace) -> int:
    """Play until the command is stopped or its token is refused."""
    try:
        token = os.environ.get("BOT_TOKEN") or os.environ.get("SGTMAJOR_TOKEN")
        server = Server(arguments.server, token, _HOW_TO_GET_A_TOKEN, timeout=_LONG_POLL_SECONDS + 10)
        handle = _polling_bot(server)
        program = _load_and_try(arguments.path)
    except (ValueError, ServerError) as error:
        print(f"sgtmajor connect: {error}", file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    connection = _Connection(server, program)
    print(f"Playing as {handle} on {server.url}. Ctrl-C stops it.", flush=True)
    try:
        connection.play()
    except ServerError as error:
        print(f"sgtmajor connect: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        pass
    finally:
        connection.close()
    return 0


def _polling_bot(server: Server) -> str:
    me = server.get("me/")
    if me["kind"] != "bot":  # With a person's token, the program would play in that person's own matches.
        raise ValueError(f"That token is not a bot's. {_HOW_TO_GET_A_TOKEN}")
    if (kind := server.get(f"bots/{me['handle']}/")["kind"]) != Polling.name:
        raise ValueError(
            f"The server itself asks this {kind} bot for its moves. Give it a version with no URL."
        )
    return str(me["handle"])


def _load_and_try(path: str) -> Kind:
    """Load the program and try it on one position. Python runs in a process for each match."""
    program = bots_to_run.program(path, sandbox=False)
    if isinstance(program, InProcess):
        program = Subprocess.of_python(program.main)
    contender = bots_to_run.Contender(path, program, 1000 * _FIRST_TRY_SECONDS, 0)
    answer = contender.ask(sample_positions()[-1])
    if answer.verdict != OK:
        raise ValueError(f"{path} failed on a sample position. {_fault(answer)}")
    return program


def _fault(answer: Answer) -> str:
    return f"{bots_to_run.printable(answer.detail)}\n{bots_to_run.describe(answer)}".rstrip()


def _warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _is_temporary(error: ServerError) -> bool:
    return error.status is None or error.status == HTTPStatus.TOO_MANY_REQUESTS or error.status >= 500


class _Connection:
    """Fetches turns, and hands each to its match's thread."""

    def __init__(self, server: Server, program: Kind) -> None:
        self._server, self._program = server, program
        self._matches: dict[str, _Match] = {}
        self._answered = threading.Event()
        self._spare = self._start_copy()

    def play(self) -> None:
        last_complaint = ""
        while True:
            self._answered.clear()
            self._matches = {key: match for key, match in self._matches.items() if match.is_alive()}
            try:
                turns = self._server.get(f"turns/?wait={_LONG_POLL_SECONDS}")["results"]
            except ServerError as error:
                if not _is_temporary(error):
                    raise
                if last_complaint != (last_complaint := str(error)):
                    _warn(f"{error} Trying again.")
                time.sleep(_RETRY_SECONDS)
                continue
            last_complaint = ""
            for observation in turns:
                self._match(observation["match"]).turns.put(observation)
            if turns:  # Pause, since the server answers a poll at once while any turn is unanswered.
                self._answered.wait(_BUSY_POLL_SECONDS)

    def close(self) -> None:
        for program in (self._spare, *(match.program for match in self._matches.values())):
            if isinstance(program, Subprocess):
                program.kill()

    def _match(self, match_id: str) -> "_Match":
        if match_id not in self._matches:
            self._matches[match_id] = _Match(self._server, match_id, self._spare, self._answered)
            self._matches[match_id].start()
            self._spare = self._start_copy()
        return self._matches[match_id]

    def _start_copy(self) -> Kind:
        """Start a copy of the program before its match begins, so that loading it costs no clock time."""
        if not isinstance(self._program, Subprocess):
            return self._program
        program = self._program.fresh()
        with suppress(OSError):  # Any error is reported on its first turn.
            program.start()
        return program


class _Match(threading.Thread):
    def __init__(self, server: Server, match_id: str, program: Kind, answered: threading.Event) -> None:
        super().__init__(name=f"match {match_id}", daemon=True)
        self.program = program
        self.turns: queue.SimpleQueue[Observation] = queue.SimpleQueue()
        self._server, self._path, self._answered = server, f"matches/{match_id}/", answered
        self._context = Context(Host(), lambda: caller_for(EVERYWHERE), Random())

    def run(self) -> None:
        seen: Observation | None = self.turns.get()
        answered_version = 0
        try:
            while seen and seen["status"] == "playing":
                if seen["decision"] and seen["version"] > answered_version:
                    answered_version = seen["version"]
                    seen = self._answer(seen)
                    self._answered.set()
                else:
                    seen = self._next(seen)
        finally:
            if isinstance(self.program, Subprocess):
                self.program.close()
        if seen:
            points = seen["totals"][seen["seat"]]
            print(
                f"{self._server.url}/{self._path} is {seen['status']}, with a total of {points}.", flush=True
            )

    def _answer(self, turn: Observation) -> Observation:
        """Answer a turn, and return the next observation, or the same one if no move was made."""
        answer = run_blocking(
            self.program.ask(turn, (turn["time_left_ms"] or 3_600_000) / 1000, self._context)
        )
        if answer.verdict != OK:
            where = f"{self._path}, round {turn['round']} ({turn['decision']['type']})"
            _warn(f"A fault in {where}, so the stand-in will move when time runs out. {_fault(answer)}")
            return turn
        while True:
            try:
                move = {"version": turn["version"], "choice": answer.choice, "note": answer.note}
                after: Observation = self._server.post(f"{self._path}moves/", **move)
            except ServerError as error:
                if not _is_temporary(error):
                    _warn(f"The move in {self._path} was not taken. {error}")
                    return turn
                time.sleep(_RETRY_SECONDS)  # A move is safe to send twice.
            else:
                return after

    def _next(self, seen: Observation) -> Observation | None:
        """Wait for the next observation. Return None if the bot may no longer see the match."""
        try:
            return self.turns.get(
                timeout=_QUIET_SECONDS if len(seen["hand"]) > 1 else _QUIET_BETWEEN_ROUNDS_SECONDS
            )
        except queue.Empty:
            try:
                latest: Observation = self._server.get(f"{self._path}observation/")
            except ServerError as error:
                return seen if _is_temporary(error) else None
            return latest
