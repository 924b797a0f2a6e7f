"""Play bot A against two copies of bot B. Every deal is played three times, with A in each seat."""

import json
import math
import os
import secrets
import signal
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from bots.driving.turns.duel import AbsentError, Duel, DuelError
from bots.driving.turns.local import InProcess
from bots.house.engine import can_compile
from bots.kinds.webhook import Webhook
from games.rules.presets import DEFAULT_PRESET, PRESETS
from games.rules.ruleset import CONDITIONS, Rules, resolve
from sgtmajor.commands import bots_to_run
from sgtmajor.commands.bots_to_run import Contender, within
from sgtmajor.commands.duel_files import FaultLog, RecordsFile
from sgtmajor.commands.duel_playing import Plan, triples
from sgtmajor.commands.duel_report import DuelReport
from sgtmajor.commands.duel_run import SavedRun

SECONDS_BETWEEN_LINES = 10


class _Terminated(KeyboardInterrupt):
    """The process was sent SIGTERM."""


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
    add(
        "--jobs",
        type=within(int, 1, 256),
        metavar="N",
        help="Matches to play at once: one for each core, or 1 for a webhook or Python outside the sandbox.",
    )
    add(
        "--add-to", type=Path, metavar="FILE", help="Add to the run that is saved in this file, or start one."
    )
    add(
        "--estimate-deals",
        type=within(int, 0, 10**8),
        default=90,
        metavar="N",
        help="How many of the deals to review, for an estimate of A's lead (%(default)s).",
    )
    add(
        "--judge-by",
        choices=["score", "estimate"],
        default="score",
        help="What the verdict rests on (score). To judge by the estimate, every deal is reviewed.",
    )
    add(
        "--require",
        choices=["better", "no-worse"],
        help="Exit with 1 unless A is clearly better, or is not clearly worse.",
    )
    add("--json", action="store_true", help="Print the result as JSON.")


def run(arguments: Namespace) -> int:
    """Return 1 if A falls short of --require, and 2 if the duel cannot be played."""
    try:
        duel = _duel(arguments)
        outputs = {path.name for path in (arguments.add_to, arguments.faults, arguments.records) if path}
        saved = SavedRun(arguments.add_to, duel, outputs) if arguments.add_to else None
        plan = _plan(duel, saved, arguments)
    except (ValueError, DuelError) as error:
        return _fail(str(error))
    # Use the wider, sequential interval when adding to a run too, since its result has already been seen
    # once.
    sequential = arguments.until_settled or plan.first > 0
    by_estimate = arguments.judge_by == "estimate"
    report = DuelReport(duel.rules, plan.seed, sequential=sequential, by_estimate=by_estimate)
    for triple in saved.triples if saved else ():
        report.add(triple)
    given = {"A": arguments.a, "B": arguments.b}
    faults, status = FaultLog(dict(zip(given, duel.names, strict=True))), 0
    report.stopped = True
    try:
        with _stopped_by_sigterm():
            _play(plan, report, faults, saved, arguments)
        report.stopped = False
    except KeyboardInterrupt as stop:
        status = 128 + signal.SIGTERM if isinstance(stop, _Terminated) else 0
    except AbsentError as error:
        status = _fail(_why_absent(given[error.side], error))
    except DuelError as error:
        status = _fail(str(error))
    flags = ["--no-sandbox"] if arguments.no_sandbox else []
    faults.save(arguments.faults, {side: [*flags, text] for side, text in given.items()})
    if not report.rounds:
        return status or 130
    # Report what was played, even if the duel was cut short.
    print(json.dumps(report.document()) if arguments.json else report.text(arguments.a, arguments.b))
    return status or int(bool(arguments.require) and not report.meets(arguments.require))


def _why_absent(name: str, error: AbsentError) -> str:
    detail = bots_to_run.printable(error.answer.detail)
    if detail.startswith("The sandbox has no module"):
        detail += " To duel with your own packages, add --no-sandbox."
    return f"{name} cannot play. {detail}\n{bots_to_run.describe(error.answer)}".rstrip()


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


def _plan(duel: Duel, saved: SavedRun | None, arguments: Namespace) -> Plan:
    seed = arguments.seed
    if saved and saved.seed is not None:
        if seed not in (None, saved.seed):
            raise DuelError(f"{arguments.add_to} was played with the seed {saved.seed}. Leave out --seed.")
        seed = saved.seed
    estimated_deals = arguments.estimate_deals if can_compile() else 0
    if arguments.judge_by == "estimate":
        if not can_compile():
            raise DuelError("the estimate needs the 'fast' extra. Run: pip install -e '.[fast]'")
        estimated_deals = math.inf
    elif arguments.deals <= duel.rules.round_limit and not saved:
        estimated_deals = 0  # A single set of matches gives no interval.
    first = len(saved.triples) if saved else 0
    return Plan(
        duel, secrets.token_hex(4) if seed is None else seed, first, 3 * arguments.deals, estimated_deals
    )


def _usual_jobs(duel: Duel) -> int:
    """Return the number of cores, or 1 if a debugger may need this process or a webhook may be overloaded."""
    if any(isinstance(bot, InProcess | Webhook) for bot in (duel.a, duel.b)):
        return 1
    return os.cpu_count() or 1


def _play(
    plan: Plan, report: DuelReport, faults: FaultLog, saved: SavedRun | None, arguments: Namespace
) -> None:
    with ExitStack() as stack:
        records = stack.enter_context(closing(RecordsFile(arguments.records))) if arguments.records else None
        # Show no bar with --no-sandbox, where it would draw over a debugger's prompt.
        show = stack.enter_context(
            _progress(report, report.rounds + plan.rounds, bar=not arguments.no_sandbox)
        )
        for triple in stack.enter_context(closing(triples(plan, arguments.jobs or _usual_jobs(plan.duel)))):
            report.add(triple)
            faults.add(triple.fault_reports)
            if records:
                records.add(triple.records)
            if saved:
                saved.add(triple, plan.seed)
            if arguments.judge_by == "estimate" and triple.estimate is None:
                raise DuelError(
                    "these rules have decisions that the review cannot judge. Judge by the score."
                )
            if arguments.until_settled and report.better:
                return
            show()


@contextmanager
def _progress(report: DuelReport, wanted: int, *, bar: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that shows how far the duel has got: a bar on a terminal, or a line now and then."""
    console, last_line = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not (bar and console.is_terminal)) as progress:
        task = progress.add_task("Playing", total=wanted, completed=report.rounds)

        def show() -> None:
            nonlocal last_line
            score = f"{report.points_per_round:+.2f} a round"
            progress.update(task, completed=report.rounds, description=score)
            is_due = time.monotonic() - last_line >= SECONDS_BETWEEN_LINES
            if progress.disable and is_due and report.rounds < wanted:
                print(f"{report.rounds} of {wanted} rounds: {score}", file=sys.stderr, flush=True)
                last_line = time.monotonic()

        yield show


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Terminated

    earlier = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _rules(preset: str, options: dict[str, Any]) -> Rules:
    """Resolve the rules.

    Unless the options give an ending or the preset has a fixed length, a match has nine rounds, as in arenas.
    """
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
