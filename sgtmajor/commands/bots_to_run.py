"""Turning a command-line argument into a bot: a house bot's handle, a webhook's URL, or a path."""

import atexit
import os
import shlex
import shutil
import sys
import tempfile
import textwrap
import uuid
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from bots.driving.turns.duel import seated
from bots.driving.turns.local import InProcess, Subprocess
from bots.house import HOUSE_BOTS
from bots.house.choosing import HouseBotError
from bots.kinds import upload
from bots.kinds.base import Answer, Context, Host, Kind, MatchInPlay
from bots.kinds.blocking import run_blocking
from bots.kinds.house import House
from bots.kinds.seated import release
from bots.kinds.webhook import Webhook
from bots.sandbox import bundles, limits, runner
from games.rules.game import Game, Position
from games.rules.observation import Observation
from games.rules.ruleset import Rules
from games.web.outbound.addresses import EVERYWHERE, check_url
from games.web.outbound.client import caller_for
from games.web.outbound.signing import signed_headers

WHAT_A_BOT_IS = "A .py, .js, .zip or .wasm file, a bot's folder, a webhook's URL, or a house bot's handle."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--no-sandbox",
        action="store_true",
        help="Run Python in this process, for a debugger or NumPy; or a program that speaks JSON lines.",
    )
    add("--secret", type=_secret, help="Sign the calls with this signing secret.")
    add("--seconds-per-move", type=within(float, 0.05, 3600), default=2, metavar="S")
    add("--bank-seconds", type=within(float, 0, 3600), default=10, metavar="S")
    add(
        "--think-ms",
        type=within(int, 1, 60_000),
        default=limits.THINK_MS,
        metavar="MS",
        help=f"Per move in the sandbox ({limits.THINK_MS}); the bank is {limits.MOVES_IN_BANK} times it.",
    )


@dataclass(frozen=True)
class Contender:
    name: str
    """The name used in records and reports. It is never a URL, which may hold a secret."""
    bot: Kind
    move_ms: int
    bank_ms: int

    def ask(self, observation: Observation, earlier: Mapping[str, Any] | None = None) -> Answer:
        """Return the bot's answer from a fresh start, with a full clock.

        `earlier` comes from a saved fault. With it, a sandboxed bot is first taken through the turns that led
        to the fault, and gets the same random numbers and time as it did then.
        """
        seconds, match = (self.move_ms + self.bank_ms) / 1000, None
        if earlier:
            match = _match_after(observation, earlier)
            if self.bot.metered and observation.get("time_left_ms") and not observation.get("deadline"):
                seconds = observation["time_left_ms"] / 1000
            else:
                observation = observation | {"bank_ms": self.bank_ms}
        context = Context(Host(), lambda: caller_for(EVERYWHERE), Random(0), match=match)
        try:
            with seated(self.bot) as bot:
                return run_blocking(bot.ask(observation, seconds, context))
        except HouseBotError as error:
            return Answer(verdict="crashed", detail=str(error), traceback=error.trace)
        finally:
            if match:
                release(match.id)


def contender(text: str, arguments: Namespace) -> Contender:
    """Return the bot that `text` names, or raise a readable ValueError. See `add_arguments` for options."""
    clock = round(arguments.seconds_per_move * 1000), round(arguments.bank_seconds * 1000)
    if text in HOUSE_BOTS:
        if reason := HOUSE_BOTS[text].unavailable():
            raise ValueError(reason)
        return Contender(text, House(text), *clock)
    if "://" in text:
        check_url(text, EVERYWHERE)
        return Contender("webhook", Webhook(text, arguments.secret), *clock)
    bot = program(text, sandbox=not arguments.no_sandbox)
    if bot.metered:
        clock = arguments.think_ms, arguments.think_ms * limits.MOVES_IN_BANK
    # `Path.resolve` would follow a symbolic link, and so name the bot after the link's target.
    return Contender(Path(os.path.abspath(text)).name, bot, *clock)  # noqa: PTH100


def program(text: str, *, sandbox: bool) -> Kind:
    """Return the bot at a path. Outside the sandbox, `text` may be a command such as "node bot.js"."""
    path = Path(text)
    # `Path.exists` would raise for a name that is too long, as a command may be.
    if not text or not os.path.exists(text):  # noqa: PTH110
        words = []
        with suppress(ValueError):
            words = shlex.split(text)
        if len(words) > 1 and shutil.which(words[0]):
            if sandbox:
                raise ValueError(f"{text} is a command. Add --no-sandbox to run it, or name the bot's file.")
            return Subprocess(words)
        raise ValueError(f"{text} is not one of {', '.join(HOUSE_BOTS)}, nor a URL, a file or a folder.")
    form = bundles.ZIP if path.is_dir() else bundles.format_of(path.name)
    is_script = form == bundles.JAVASCRIPT and not sandbox and path.read_bytes().startswith(b"#!")
    if (form not in bundles.FORMATS or is_script) and os.access(path, os.X_OK):
        if sandbox:
            raise ValueError(f"{text} is a native program. Add --no-sandbox to run it, or build it as .wasm.")
        return Subprocess([str(path.absolute())])
    main = path / "main.py" if path.is_dir() else path
    if not sandbox and bundles.format_of(main.name) == bundles.PYTHON and main.is_file():
        return InProcess(main.resolve())
    bundle = bundles.from_path(path)
    if sandbox or bundle.language != bundles.PYTHON:
        return _in_the_sandbox(bundle)
    return InProcess(((path if path.is_dir() else _unpacked(bundle)) / bundle.main).resolve())


def describe(answer: Answer) -> str:
    """Return what the bot printed and its traceback, indented and with control characters replaced."""
    parts = [text.rstrip() + "\n" for text in (answer.output, answer.traceback) if text.strip()]
    return textwrap.indent(printable("".join(parts)), "    ")


def printable(text: str) -> str:
    """Replace control characters, so that a stranger's bot cannot send commands to the terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else "\ufffd" for each in text)


def within(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return kind(text)

    return number


def _in_the_sandbox(bundle: bundles.Bundle) -> upload.Upload:
    if bundle.language == bundles.PYTHON and not runner.is_built():
        print("Building the sandbox for Python. This takes about a minute, once.", file=sys.stderr)
        try:
            runner.build()
        except runner.RunnerError as error:
            raise ValueError(str(error)) from error
    return upload.Upload(bundle)


def _unpacked(bundle: bundles.Bundle) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="sgtmajor-bot-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        for name, content in bundle.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise ValueError(f"Cannot unpack the zip: {error.strerror}.") from error
    return folder


def _match_after(observation: Observation, earlier: Mapping[str, Any]) -> MatchInPlay:
    try:
        rules, seed, moves = Rules.restore(observation["rules"]), earlier["seed"], earlier["moves"]
        position = Position(rules, seed, earlier["first_dealer"], moves=moves, version=observation["version"])
        return MatchInPlay(str(uuid.uuid4()), seed, Game.resume(position))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError("The moves saved with this position do not replay.") from error


def _secret(text: str) -> str:
    try:
        signed_headers(text, "")
    except Exception as error:
        raise ArgumentTypeError("a signing secret is whsec_ and then base64") from error
    return text
