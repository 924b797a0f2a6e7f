"""Replay records through the referee, and check their deals against their seeds."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from games.rules.errors import RecordError
from games.rules.verify import verify
from sgtmajor.kit.records import documents


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "records", nargs="+", metavar="RECORD", help="A JSON or JSON Lines file; - reads stdin."
    )


def run(arguments: Namespace) -> int:
    verdicts = [_verify_file(name) for name in arguments.records]
    return 0 if all(verdicts) else 1


def _verify_file(name: str) -> bool:
    try:
        records = list(documents(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()))
    except OSError as error:
        return _fail(name, f"Cannot read it: {error.strerror}.")
    except (ValueError, RecursionError) as error:
        return _fail(name, f"It is not JSON: {error}.")
    if not records:
        return _fail(name, "It holds no record.")
    labels = [name] if len(records) == 1 else [f"{name}, record {n}" for n in range(1, len(records) + 1)]
    verdicts = [_verify_record(label, record) for label, record in zip(labels, records, strict=True)]
    return all(verdicts)


def _verify_record(label: str, record: Any) -> bool:
    try:
        card = verify(record)
    except RecordError as error:
        return _fail(label, str(error))
    if not card.results:
        print(f"{label}: OK. No rounds were kept; checked only that totals {record['totals']} are possible.")
        return True
    checked = (
        "deals, moves and scores" if record.get("seed") else "scores only, as a paper match has no cards"
    )
    print(f"{label}: OK. {len(card.results)} rounds, totals {card.totals}; checked {checked}.")
    return True


def _fail(label: str, reason: str) -> bool:
    print(f"{label}: FAILED. {reason}", file=sys.stderr)
    return False
