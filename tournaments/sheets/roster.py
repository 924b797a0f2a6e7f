"""Reads a roster: a name a row, and optionally a club number and an e-mail address."""

from dataclasses import dataclass

from tournaments.sheets import cells
from tournaments.sheets.headings import ROSTER
from tournaments.sheets.names import name_key
from tournaments.sheets.problems import Problem
from tournaments.sheets.tables import Person, Row, read_sheet


@dataclass(frozen=True)
class RosterLine:
    row: int
    person: Person
    email: str


@dataclass(frozen=True)
class Roster:
    lines: list[RosterLine]
    headings: dict[str, str]
    warnings: list[Problem]


def read_roster(data: bytes, *, worksheet: str | None = None) -> Roster:
    sheet = read_sheet(data, ROSTER, _missing_columns, worksheet)
    lines = []
    numbers: dict[int, int] = {}
    names: dict[str, list[RosterLine]] = {}
    for row in sheet.rows:
        person, email = row.person(), row.optional("email", cells.email)
        if person is None:
            continue
        line = RosterLine(row.number, person, email or "")
        namesakes = names.setdefault(name_key(person.name), [])
        if person.number and (earlier := numbers.setdefault(person.number, row.number)) != row.number:
            row.complain("number", "duplicate_number", f"Row {earlier} has this number too. Change one.")
        elif person.name:
            _check_told_apart(row, line, namesakes)
        namesakes.append(line)
        lines.append(line)
    sheet.raise_problems()
    return Roster(lines, sheet.headings, sheet.warnings)


def _missing_columns(present: set[str]) -> list[str]:
    return [] if present & {"name", "first_name", "surname"} else ['"name"']


def _check_told_apart(row: Row, line: RosterLine, namesakes: list[RosterLine]) -> None:
    for other in namesakes:
        by_number = line.person.number and other.person.number
        by_email = line.email and other.email and line.email.casefold() != other.email.casefold()
        if not by_number and not by_email:
            cause = f"Row {other.row} has this name too. Give each namesake a number, or delete one row."
            row.complain("name", "duplicate_name", cause)
            return
