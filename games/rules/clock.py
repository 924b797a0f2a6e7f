"""A seat's remaining time and its consecutive faults. The caller measures the time."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypedDict

FAULTS_TO_FORFEIT = 3


class FaultNote(TypedDict):
    version: int
    cause: str
    detail: str


@dataclass
class SeatClock:
    move_ms: int | None = None
    """The free time for each move, or None if the seat has no clock."""
    bank_ms: int = 0
    """What is left of the match's reserve, which pays for any time beyond `move_ms`."""
    last_time_ms: int | None = None
    last_fault: FaultNote | None = None
    faults_running: int = 0

    @property
    def allowance_ms(self) -> int | None:
        return None if self.move_ms is None else self.move_ms + self.bank_ms

    @property
    def has_forfeited(self) -> bool:
        return self.faults_running >= FAULTS_TO_FORFEIT

    def charge(self, elapsed_ms: int, fault: FaultNote | None = None) -> None:
        """Record one turn that took `elapsed_ms` and ended in a move or in `fault`."""
        self.last_time_ms = elapsed_ms
        if self.move_ms is not None:
            self.bank_ms = max(0, self.bank_ms - max(0, elapsed_ms - self.move_ms))
        self.faults_running = self.faults_running + 1 if fault else 0
        self.last_fault = fault or self.last_fault

    def reading(self) -> dict[str, Any]:
        """Return the observation's clock fields for this seat."""
        return {
            "bank_ms": None if self.move_ms is None else self.bank_ms,
            "last_time_ms": self.last_time_ms,
            "last_fault": self.last_fault,
        }


def countdown(deadline: datetime, now: datetime) -> dict[str, Any]:
    """Return the observation's deadline fields for the turn in progress."""
    return {
        "deadline": deadline.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "time_left_ms": max(0, round((deadline - now).total_seconds() * 1000)),
    }
