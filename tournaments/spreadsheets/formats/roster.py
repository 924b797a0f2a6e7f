"""Reads a roster: a name a row, and optionally a club number and an e-mail address."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tournaments.clubs.names import Person, name_key
from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, ROSTER, Fit
from tournaments.spreadsheets.formats.problems import Problem, refusal, showing
from tournaments.spreadsheets.formats.reading import Choices, Reading
from tournaments.spreadsheets.formats.tables import Row, Sheet, read_sheet

_MOST_NAMESAKES_COMPARED = 50
_UNSURE = re.compile(
    r"maybe|tentative|unsure|not sure|wait(?:ing)? ?list(?:ed)?|reserve|no[ -]show|transferred", re.IGNORECASE
)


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
    reading: Reading = field(default_factory=Reading)


def read_roster(
    data: bytes, *, worksheet: str | None = None, choices: Choices | None = None, known: Sequence[Person] = ()
) -> Roster:
    sheet = read_sheet(data, ROSTER, _missing_columns, worksheet, choices=choices, known=known)
    rows = _those_coming(sheet, _without_spare_numbers(sheet))
    _doubt_labels(sheet, rows)
    lines = _People(sheet, known).read(rows)
    sheet.doubt_hidden()
    sheet.raise_problems()
    with showing(sheet.reading):
        if not lines:
            raise refusal("empty_file", "Every row is left out, so there is nothing to import.")
    return Roster(lines, sheet.headings, sheet.warnings, sheet.reading)


def _missing_columns(present: set[str]) -> list[str]:
    return [] if present & set(NAME_FIELDS) else ['"name"']


def _without_spare_numbers(sheet: Sheet) -> list[Row]:
    """A sign-up sheet numbers more rows than it fills."""
    numbers = [row.texts.get("number", "") for row in sheet.rows]
    rises_by_one = [str(count) for count in range(1, len(numbers) + 1)]
    by_row = [str(row.number - sheet.header_row) for row in sheet.rows]
    if numbers not in (rises_by_one, by_row) or not any(row.name for row in sheet.rows):
        return sheet.rows
    reason = "It is numbered, but has no name."
    return [
        row
        for row in sheet.rows
        if row.name or row.has("email") or not sheet.leave_out(row.number, row.texts["number"], reason)
    ]


def _those_coming(sheet: Sheet, rows: list[Row]) -> list[Row]:
    assert sheet.layout is not None
    meanings, absent = sheet.layout.header.meanings, set()
    for index, column in enumerate(sheet.reading.columns):
        meaning = meanings[index] if index < len(meanings) else None
        may_tell = not column.chosen and not column.field and meaning and meaning.field == "attending"
        if column.field not in ("attending", "cancelled") and not may_tell:
            continue
        doubted = {}
        is_plain = column.chosen or bool(column.field and meaning and meaning.fit is Fit.CLEAR)
        for row in rows:
            text = row.line.texts[index] if row.line and row.number not in absent else ""
            text = {"0": "no", "1": "yes"}.get(text, text) if is_plain else text
            says_no = cells.says_yes(text) if column.field == "cancelled" else cells.says_no(text)
            if column.field and (cells.says_absent(text) or (says_no and is_plain)):
                reason = f"{cells.quoted(column.heading)} says {cells.quoted(text)}."
                absent |= {row.number} if sheet.leave_out(row.number, row.name, reason) else set()
            elif says_no or _UNSURE.fullmatch(text):
                doubted[row.number] = f"{row.name}: {text}"
        sheet.doubt("may_not_come", f"By {cells.quoted(column.heading)}, some may not be coming.", doubted)
    coming = [row for row in rows if row.number not in absent]
    last_absent = {name_key(row.name): row.number for row in rows if row.number in absent}
    earlier = {row.number: row.name for row in coming if last_absent.get(name_key(row.name), 0) > row.number}
    sheet.doubt("may_not_come", "A later row with the same name says that they are not coming.", earlier)
    return coming


def _doubt_labels(sheet: Sheet, rows: list[Row]) -> None:
    """A lone cell that is unlike the other rows may be a label that we do not know."""

    def shape(row: Row) -> tuple[bool, bool, bool]:
        is_alone = sum(map(bool, row.line.texts if row.line else ())) == 1
        return is_alone, " " in row.name, bool(re.search(r"[\d:]", row.name))

    usual = {shape(row) for row in rows if row.line and not row.line.follows_gap}
    after_gaps = [row for row in rows if row.line and row.line.follows_gap and shape(row) not in usual]
    dated = [row for row in rows if re.search(r":|\d{4}", row.name)]
    odd = {row.number: row.name for row in (*after_gaps, *dated) if row.name and shape(row)[0]}
    if usual and 2 * len(odd) <= len(rows):
        sheet.doubt("may_be_label", "This may be a label or a note, and not a person.", odd)


class _People:
    """Reads each row's person, and sees that namesakes can be told apart."""

    def __init__(self, sheet: Sheet, known: Sequence[Person]) -> None:
        self.sheet = sheet
        self.known = Counter(name_key(each.name) for each in known)
        self.numbers: dict[int, int] = {}
        self.first_rows: dict[tuple[str, int | None, str], int] = {}
        self.namesakes: defaultdict[str, list[RosterLine]] = defaultdict(list)

    def read(self, rows: list[Row]) -> list[RosterLine]:
        lines = [line for line in map(self._line, rows) if line]
        for key, (first, *others) in self.namesakes.items():
            unnumbered = [line for line in others if not (line.person.number and first.person.number)]
            if self.known[key] <= len(others):
                text = f"Row {first.row} has the name {first.person} too. Is this someone else?"
                doubted = {
                    line.row: f"Another {line.person}, {line.email}" for line in unnumbered if line.email
                }
                self.sheet.doubt("repeated_name", text, doubted)
        return lines

    def _line(self, row: Row) -> RosterLine | None:
        if row.texts.get("email", "").casefold() == "anonymous":
            row.texts["email"] = ""
        person, email = row.person(), row.optional("email", cells.email) or ""
        if person is None:
            return None
        line, key = RosterLine(row.number, person, email), name_key(person.name)
        first = self.first_rows.setdefault((key, person.number, email.casefold()), row.number)
        is_surely_same = email or person.number or (self.sheet.layout and self.sheet.layout.is_form)
        is_repeat = first != row.number and is_surely_same
        if is_repeat and self.sheet.leave_out(row.number, str(person), f"It repeats row {first}."):
            return None
        if person.number and (earlier := self.numbers.setdefault(person.number, row.number)) != row.number:
            row.complain("number", "duplicate_number", f"Row {earlier} has this number too. Change one.")
        elif person.name:
            self._check_told_apart(row, line, self.namesakes[key])
            self.namesakes[key].append(line)
        if _is_garbled(person.name):
            cause = f"{cells.quoted(person.name)} seems to have been garbled in an earlier save. Check it."
            self.sheet.warnings.append(Problem("garbled_name", cause, row.number))
        return line

    def _check_told_apart(self, row: Row, line: RosterLine, namesakes: list[RosterLine]) -> None:
        for other in namesakes[-_MOST_NAMESAKES_COMPARED:]:
            by_number = line.person.number and other.person.number
            by_email = line.email and other.email and line.email.casefold() != other.email.casefold()
            if not by_number and not by_email:
                cause = (
                    f"Row {other.row} has this name too. Give each namesake a number, or leave one row out."
                )
                row.complain("name", "duplicate_name", cause)
                return


def _is_garbled(name: str) -> bool:
    """UTF-8 once read as Windows text, or letters that a code page lacked and saved as question marks."""
    with suppress(UnicodeError):
        if name.encode("cp1252").decode() != name:
            return True
    return "?" in name
