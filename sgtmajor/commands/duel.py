"""Play bot A against two copies of bot B. Every deal is played three times, with A in each seat."""

import hashlib
import json
import secrets
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from bots.driving.turns.duel import AbsentError, Duel, DuelError, Triple, play_triple
from bots.kinds.webhook import Webhook
from games.rules.presets import DEFAULT_PRESET, PRESETS
from games.rules.ruleset import CONDITIONS, Rules, resolve
from sgtmajor.commands import bots_to_run
from sgtmajor.commands.bots_to_run import Contender, within
from sgtmajor.commands.duel_files import FaultLog, RecordsFile
from sgtmajor.commands.duel_report import DuelReport


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help=bots_to_run.WHAT_A_BOT_IS)
    add("b", metavar="B", help="The same, for its two opponents.")
    add(
        "--deals",
        type=within(int, 1, 10**8),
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
    bots_to_run.add_arguments(parser)
    add("--until-settled", action="store_true", help="Stop as soon as it is clear which bot is better.")
    add("--records", type=Path, metavar="FILE", help="Add each match's record to this JSON Lines file.")
    add(
        "--faults",
        type=Path,
        default=Path("duel-faults.jsonl"),
        metavar="FILE",
        help="Where to save the positions at which a bot faults (%(default)s).",
    )
    add("--jobs", type=within(int, 1, 64), default=1, metavar="N", help="Matches to play at once.")
    add("--json", action="store_true", help="Print the result as JSON.")


def run(arguments: Namespace) -> int:
    try:
        duel = _duel(arguments)
    except ValueError as error:
        return _fail(str(error))
    seed = secrets.token_hex(4) if arguments.seed is None else arguments.seed
    report = DuelReport(duel.rules, seed, sequential=arguments.until_settled)
    given = {"A": arguments.a, "B": arguments.b}
    faults, status = FaultLog(dict(zip(given, duel.names, strict=True))), 0
    try:
        with suppress(KeyboardInterrupt):
            _play(duel, report, faults, arguments)
    except AbsentError as error:
        details = f"{error.answer.detail}\n{bots_to_run.describe(error.answer)}".rstrip()
        status = _fail(f"{given[error.side]} cannot play. {details}")
    except DuelError as error:
        status = _fail(str(error))
    flags = ["--no-sandbox"] if arguments.no_sandbox else []
    faults.save(arguments.faults, {side: [*flags, text] for side, text in given.items()})
    if not report.rounds:
        return status or 130
    # Report what was played, even if the duel was cut short.
    print(json.dumps(report.document()) if arguments.json else report.text(arguments.a, arguments.b))
    return status


def _fail(reason: str) -> int:
    print(f"sgtmajor duel: {reason}", file=sys.stderr)
    return 2


def _duel(arguments: Namespace) -> Duel:
    rules = _rules(arguments.rules, dict(arguments.set))
    a, b = (bots_to_run.contender(text, arguments) for text in (arguments.a, arguments.b))
    return Duel(
        a.bot,
        b.bot,
        rules,
        move_ms=round(arguments.seconds_per_move * 1000),
        bank_ms=round(arguments.bank_seconds * 1000),
        keep_records=arguments.records is not None,
        think_ms=arguments.think_ms,
        names=_names(a, b, same=arguments.a == arguments.b),
    )


def _names(a: Contender, b: Contender, *, same: bool) -> tuple[str, str]:
    first, second = (
        side if isinstance(each.bot, Webhook) else each.name for side, each in (("A", a), ("B", b))
    )
    if same:
        return first, first
    return ("A", "B") if first == second else (first, second)


def _play(duel: Duel, report: DuelReport, faults: FaultLog, arguments: Namespace) -> None:
    console, wanted = Console(stderr=True), 3 * arguments.deals
    with ExitStack() as stack:
        records = stack.enter_context(closing(RecordsFile(arguments.records))) if arguments.records else None
        # A bar would draw over a debugger's prompt.
        hidden = not console.is_terminal or arguments.no_sandbox
        progress = stack.enter_context(Progress(console=console, transient=True, disable=hidden))
        bar = progress.add_task("Playing", total=wanted)
        for triple in stack.enter_context(closing(_triples(duel, report.seed, arguments.jobs))):
            report.add(triple)
            faults.add(triple.fault_reports)
            if records:
                records.add(triple.records)
            progress.update(
                bar, completed=report.rounds, description=f"{report.points_per_round:+.2f} a round"
            )
            if report.rounds >= wanted or (arguments.until_settled and report.better):
                return


def _triples(duel: Duel, seed: str, jobs: int) -> Generator[Triple, None, None]:
    """Yield endless sets of three matches, in the same order however many are played at once."""
    seeds = (hashlib.sha256(f"{seed}:{number}".encode(errors="replace")).hexdigest() for number in count())
    if jobs == 1:
        yield from (play_triple(duel, each) for each in seeds)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        running = deque(pool.submit(play_triple, duel, each) for each in islice(seeds, jobs))
        for each in seeds:
            yield running.popleft().result()
            running.append(pool.submit(play_triple, duel, each))


def _rules(preset: str, options: dict[str, Any]) -> Rules:
    """Resolve the rules. As in an arena, a match lasts nine rounds if no ending is given or fixed."""
    if not options.keys() & {"rounds", "max_rounds", *CONDITIONS}:
        options["rounds"] = PRESETS[preset].options["rounds"] or 9
    return resolve({"preset": preset, **options})


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write OPTION=VALUE, such as exchange=none, not {text}")
    with suppress(ValueError, RecursionError):
        return name, json.loads(f"[{value}]" if "," in value and "[" not in value else value.lower())
    return name, value
