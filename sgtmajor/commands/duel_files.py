"""The files that a duel writes: its records and its faults."""

import hashlib
import json
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bots.driving.turns.duel import DuelError, FaultReport
from games.rules.record import Record
from sgtmajor.commands.bots_to_run import describe, printable
from sgtmajor.kit import positions

FAULTS_PRINTED, FAULTS_SAVED = 5, 50


class RecordsFile:
    """A JSON Lines file that skips duplicate records, which identical bots and reruns produce."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._written: set[bytes] = set()
        with writing(path):
            if path.is_file():
                with path.open("rb") as lines:
                    self._written.update(hashlib.sha256(line).digest() for line in lines)
            self._file = path.open("ab", buffering=0)

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
            if (digest := hashlib.sha256(line).digest()) not in self._written:
                self._written.add(digest)
                with writing(self._path):
                    while line:
                        line = line[self._file.write(line) :]

    def close(self) -> None:
        self._file.close()


class FaultLog:
    """Prints the first fault of each sort, and keeps the first few positions to be asked again."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._printed: set[tuple[str, str, str]] = set()
        self._kept: list[FaultReport] = []

    def add(self, faults: Iterable[FaultReport]) -> None:
        for fault in faults:
            sort = fault.side, fault.answer.verdict, fault.answer.detail
            is_new = sort not in self._printed and len(self._printed) < FAULTS_PRINTED
            if is_new or len(self._kept) < FAULTS_SAVED:
                self._kept.append(fault)
            if is_new:
                self._printed.add(sort)
                report = f"{self._why(fault)} (Position {len(self._kept)}.)\n{describe(fault.answer)}"
                print(report, end="", file=sys.stderr)

    def save(self, path: Path, commands: Mapping[str, list[str]]) -> None:
        """Save the positions, and print how to ask one again. `commands` has each side's arguments."""
        if not self._kept:
            return
        saved = [
            {"observation": each.observation, "why": self._why(each), "earlier": each.earlier}
            for each in self._kept
        ]
        try:
            positions.save(path, saved)
        except OSError as error:
            print(f"Cannot save the faults' positions in {path}: {error.strerror}.", file=sys.stderr)
            return
        again = shlex.join(["sgtmajor", "ask", *commands[self._kept[0].side], str(path), "--only", "1"])
        print(f"The faults' positions are in {path}. To run one again: {again}", file=sys.stderr)

    def _why(self, fault: FaultReport) -> str:
        asked = fault.observation
        where = f"round {asked['round']}, move {fault.move} ({asked['decision']['type']})"
        detail = printable(fault.answer.detail)
        return f"{self._names[fault.side]} faulted in {where}, {fault.answer.verdict}: {detail}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DuelError(f"cannot write {path}: {error.strerror}.") from error
