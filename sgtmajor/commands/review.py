"""Show where the players of recorded matches lost points, or put the worst positions to a bot again."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.progress import track

from bots.review.evaluation.match import MatchReview, review_match
from bots.review.evaluation.values import warm_up
from games.rules.errors import RecordError
from games.rules.record import Record
from games.rules.verify import verify
from sgtmajor.commands import bots_to_run, review_suite
from sgtmajor.commands.review_report import ReviewReport
from sgtmajor.kit import positions
from sgtmajor.kit.records import documents

_ROUNDS_WORTH_A_PROCESS = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("records", nargs="+", metavar="RECORDS", help="A JSON or JSON Lines file; - reads stdin.")
    add("--json", action="store_true", help="Print the figures as JSON.")
    add("--player", action="append", metavar="NAME", help="Report on this player only. It may be repeated.")
    add(
        "--worst",
        type=bots_to_run.within(int, 0, 10_000),
        metavar="N",
        help="How many of each player's worst positions to show (5) or save (50).",
    )
    add("--save-worst", type=Path, metavar="FILE", help="Save the worst positions, as a regression suite.")
    add("--jobs", type=bots_to_run.within(int, 1, 256), default=os.cpu_count() or 1, metavar="N")
    add(
        "--against",
        metavar="BOT",
        help=f"Read saved positions, not records, and judge this bot's answers. {bots_to_run.WHAT_A_BOT_IS}",
    )
    bots_to_run.add_arguments(parser)


def run(arguments: Namespace) -> int:
    """Return 2 for bad input and, with --against, 1 if the bot still makes a mistake or faults."""
    try:
        return review_suite.run(arguments) if arguments.against else _review(arguments)
    except ValueError as error:
        print(f"sgtmajor review: {error}", file=sys.stderr)
        return 2


def _review(arguments: Namespace) -> int:
    records = _with_players(
        [record for name in arguments.records for record in _read(name)], arguments.player
    )
    if arguments.save_worst:
        _check_can_save(arguments.save_worst, arguments.records)
    usual_worst = 50 if arguments.save_worst else 5
    report = ReviewReport(arguments.player, usual_worst if arguments.worst is None else arguments.worst)
    console = Console(stderr=True)
    reviews = track(
        _reviews(records, arguments.jobs),
        "Reviewing",
        total=len(records),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    for review, record in zip(reviews, records, strict=True):
        report.add(record, review)
    if arguments.save_worst:
        saved = report.worst_positions()
        positions.save(arguments.save_worst, saved)
        print(f"Saved {len(saved)} positions in {arguments.save_worst}.", file=sys.stderr)
    print(
        json.dumps(report.document()) if arguments.json else report.text(most_positions=arguments.worst or 5)
    )
    return 0


def _read(name: str) -> list[Record]:
    """Read and verify a file's records before any review, so that a bad one cannot waste a long run."""
    try:
        found = list(documents(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()))
    except OSError as error:
        raise ValueError(f"Cannot read {name}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} is not JSON: {error}.") from error
    for number, record in enumerate(found, start=1):
        if isinstance(record, dict) and "observation" in record:
            raise ValueError(f"{name} holds saved positions. Name a bot to put them to, with --against.")
        try:
            verify(record)
            _check_players(record)
        except RecordError as error:
            raise ValueError(f"{name}, record {number}: {error}") from error
    played = [record for record in found if record.get("seed")]
    if on_paper := len(found) - len(played):
        print(f"{name}: left out {on_paper} played on paper, with no cards to review.", file=sys.stderr)
    return played


def _check_players(record: Record) -> None:
    names = record.get("players")
    if record.get("seed") and not (isinstance(names, list) and list(map(type, names)) == [str] * 3):
        raise RecordError('"players" must be three names.')


def _with_players(records: list[Record], wanted: list[str] | None) -> list[Record]:
    if not records:
        raise ValueError("There is no match to review.")
    names = {name for record in records for name in record["players"]}
    if unknown := [name for name in wanted or () if name not in names]:
        raise ValueError(f"{unknown[0]!r} played in none of these. The players are {sorted(names)[:20]}.")
    return [record for record in records if not wanted or set(wanted) & set(record["players"])]


def _check_can_save(path: Path, sources: list[str]) -> None:
    try:
        path.open("a").close()
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from error
    if any(name != "-" and path.samefile(name) for name in sources):
        raise ValueError(f"{path} holds the records. Save the positions in another file.")


def _reviews(records: list[Record], jobs: int) -> Iterator[MatchReview]:
    jobs = min(
        jobs, len(records), sum(len(record["rounds"]) for record in records) // _ROUNDS_WORTH_A_PROCESS
    )
    if jobs <= 1:
        yield from map(review_match, records)
        return
    warm_up()  # Compile the search here, so that the worker processes load it from the cache.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        yield from pool.map(review_match, records)
    finally:
        pool.shutdown(cancel_futures=True)
