"""Play bot A against two copies of bot B. Every deal is played three times, with A in each seat."""

import hashlib
import json
import secrets
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from bots.calling.addresses import EVERYWHERE, check_url
from bots.calling.client import Endpoint
from bots.calling.signing import signed_headers
from bots.runner.duel import Duel, Triple, play_triple
from bots.strategies import HOUSE_BOTS
from games.rules.errors import OptionError
from games.rules.presets import DEFAULT_PRESET, PRESETS
from games.rules.ruleset import CONDITIONS, Rules, resolve
from sgtmajor.tools.duel_report import DuelReport


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", type=_bot, help="A house bot's handle, or a webhook bot's URL.")
    add("b", metavar="B", type=_bot, help="The same, for its two opponents.")
    add(
        "--deals",
        type=_within(int, 1, 10**8),
        default=900,
        metavar="N",
        help="Rounded up to whole matches (900).",
    )
    add("--rules", choices=list(PRESETS), default=DEFAULT_PRESET)
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help="Override an option.",
    )
    add("--seed", metavar="S", help="Any text. The same seed deals the same cards.")
    add("--secret", type=_secret, help="Sign the calls with this signing secret.")
    add("--seconds-per-move", type=_within(float, 0.05, 3600), default=2, metavar="S")
    add("--bank-seconds", type=_within(float, 0, 3600), default=10, metavar="S")
    add("--until-settled", action="store_true", help="Stop as soon as it is clear which bot is better.")
    add("--records", type=Path, metavar="FILE", help="Add each match's record to this JSON Lines file.")
    add("--jobs", type=_within(int, 1, 64), default=1, metavar="N", help="Matches to play at once.")
    add("--json", action="store_true", help="Print the result as JSON.")


def run(arguments: Namespace) -> int:
    try:
        rules = _rules(arguments.rules, dict(arguments.set))
    except OptionError as error:
        print(f"sgtmajor duel: {error}", file=sys.stderr)
        return 2
    a, b = (
        bot if bot in HOUSE_BOTS else Endpoint(bot, arguments.secret) for bot in (arguments.a, arguments.b)
    )
    clock = round(arguments.seconds_per_move * 1000), round(arguments.bank_seconds * 1000)
    duel = Duel(a, b, rules, *clock, keep_records=arguments.records is not None)
    seed = secrets.token_hex(4) if arguments.seed is None else arguments.seed
    report = DuelReport(rules, seed, sequential=arguments.until_settled)
    try:
        with suppress(KeyboardInterrupt):  # What was played so far is still worth reporting.
            _play(duel, report, arguments)
    except OSError as error:
        print(f"sgtmajor duel: cannot write {arguments.records}: {error.strerror}.", file=sys.stderr)
        return 2
    if not report.rounds:
        return 130
    print(json.dumps(report.document()) if arguments.json else report.text(arguments.a, arguments.b))
    return 0


def _play(duel: Duel, report: DuelReport, arguments: Namespace) -> None:
    console, wanted = Console(stderr=True), 3 * arguments.deals
    with ExitStack() as stack:
        records = stack.enter_context(arguments.records.open("a")) if arguments.records else None
        progress = stack.enter_context(
            Progress(console=console, transient=True, disable=not console.is_terminal)
        )
        bar = progress.add_task("Playing", total=wanted)
        for triple in stack.enter_context(closing(_triples(duel, report.seed, arguments.jobs))):
            report.add(triple)
            if records:
                records.writelines(
                    json.dumps(record, separators=(",", ":")) + "\n" for record in triple.records
                )
            progress.update(
                bar, completed=report.rounds, description=f"{report.points_per_round:+.2f} a round"
            )
            if report.rounds >= wanted or (arguments.until_settled and report.better):
                return


def _triples(duel: Duel, seed: str, jobs: int) -> Generator[Triple, None, None]:
    """Without end, and in the same order however many are played at once."""
    seeds = (hashlib.sha256(f"{seed}:{number}".encode(errors="replace")).hexdigest() for number in count())
    if jobs == 1:
        yield from (play_triple(duel, each) for each in seeds)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        running = deque(pool.submit(play_triple, duel, each) for each in islice(seeds, jobs))
        for each in seeds:
            yield running.popleft().result()
            running.append(pool.submit(play_triple, duel, each))


def _rules(preset: str, options: dict[str, Any]) -> Rules:
    """As in the arena, a preset's condition gives way to nine rounds, unless an ending is asked for."""
    if not options.keys() & {"rounds", "max_rounds", *CONDITIONS}:
        options["rounds"] = PRESETS[preset].options["rounds"] or 9
    return resolve({"preset": preset, **options})


def _bot(text: str) -> str:
    if text in HOUSE_BOTS:
        if reason := HOUSE_BOTS[text].unavailable():
            raise ArgumentTypeError(reason)
        return text
    try:
        check_url(text, EVERYWHERE)
    except ValueError as error:
        raise ArgumentTypeError(
            f"{text} is not one of {', '.join(HOUSE_BOTS)}, nor a URL. {error}"
        ) from error
    return text


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write OPTION=VALUE, such as exchange=none, not {text}")
    with suppress(ValueError, RecursionError):
        return name, json.loads(f"[{value}]" if "," in value and "[" not in value else value.lower())
    return name, value


def _secret(text: str) -> str:
    try:
        signed_headers(text, "")
    except Exception as error:
        raise ArgumentTypeError("a signing secret is whsec_ and then base64") from error
    return text


def _within(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return kind(text)

    return number
