"""Reads the rows under a file's header by field, and keeps an account of how it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tournaments.clubs.names import Person, joined_name
from tournaments.spreadsheets.formats import cells, limits
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Headings
from tournaments.spreadsheets.formats.layout import Layout, Line, lay_out
from tournaments.spreadsheets.formats.number_column import without_prefix
from tournaments.spreadsheets.formats.problems import Problem, SheetError, refusal, showing
from tournaments.spreadsheets.formats.reading import Answer, Choices, LeftOut, Question, Reading, examples
from tournaments.spreadsheets.formats.stray_rows import is_second_header, why_stray
from tournaments.spreadsheets.formats.workbooks import UNCALCULATED

__all__ = ["Person", "Row", "Sheet", "read_sheet"]

T = TypeVar("T")

_MOST_ROWS_WARNED_OF = 100
_MOST_QUESTIONS = 30


@dataclass
class Sheet:
    """The rows under a header. Readers note what is wrong and carry on, so one reply lists it all."""

    headings: dict[str, str]
    header_row: int
    rows: list["Row"] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    choices: Choices = field(default_factory=Choices)
    layout: Layout | None = field(default=None, repr=False)
    values: dict[tuple[object, str], Any] = field(default_factory=dict, repr=False)
    """By reader and text. A long file says the same few things over and over."""

    def raise_problems(self) -> None:
        self.reading.left_out.sort(key=lambda each: each.row)
        with showing(self.reading):
            if self.problems:
                raise SheetError(self.problems)

    def leave_out(self, row: int, text: str, reason: str) -> bool:
        """False, if the sender chose to keep the row."""
        if row in self.choices.keep:
            return False
        self.reading.left_out.append(LeftOut(row, text[:100], reason))
        if len(self.reading.left_out) <= _MOST_ROWS_WARNED_OF:
            self.warnings.append(Problem("skipped_row", f"{cells.quoted(text)} is left out. {reason}", row))
        return True

    def doubt_hidden(self) -> None:
        """Call it once all that is left out has been."""
        hidden = set(self.layout.hidden_rows if self.layout else ()) - {
            each.row for each in self.reading.left_out
        }
        rows = {row.number: row.name for row in self.rows if row.number in hidden}
        self.doubt("hidden_rows", "Some rows are hidden or filtered out in the workbook.", rows)

    def doubt(self, code: str, text: str, rows: dict[int, str]) -> None:
        """Ask whether some rows belong, and keep them meanwhile. `rows` has what each would give."""
        rows = {row: gives for row, gives in rows.items() if row not in self.choices.keep}
        if not rows:
            return
        numbers, them = _ranges(sorted(rows)), "it" if len(rows) == 1 else "them"
        answers = [
            Answer(f"Keep {them}", examples(rows.values()), {"keep": numbers}, assumed=True),
            Answer(f"Leave {them} out", [], {"leave_out": numbers}),
        ]
        question = Question(code, text, answers, min(rows))
        self.warnings.append(Problem(code, str(question), question.row))
        if len(self.reading.questions) < _MOST_QUESTIONS:
            self.reading.questions.append(question)


@dataclass
class Row:
    sheet: Sheet = field(repr=False)
    number: int
    texts: dict[str, str]
    line: Line | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """As it is written, and not yet checked."""
        return joined_name(*(self.texts.get(column, "") for column in NAME_FIELDS))

    def has(self, column: str) -> bool:
        text = self.texts.get(column)
        return bool(text and not cells.means_nothing(text))

    def optional(self, column: str, read: Callable[[str], T]) -> T | None:
        return self._read(column, read) if column in self.texts and self.has(column) else None

    def required(self, column: str, read: Callable[[str], T]) -> T | None:
        if self.has(column):
            return self._read(column, read)
        self.complain(column, "missing_value", "The cell is empty. Fill it in, or leave the row out.")
        return None

    def person(self) -> Person | None:
        self.texts["name"] = self.texts.get("name") or self.name
        number = self.optional("number", cells.club_number)
        if not self.texts["name"] and not self.has("number"):
            self.complain("name", "missing_value", "There is no name. Fill it in, or leave the row out.")
        name = self._read("name", cells.name)
        return Person(name or "", number) if name or number else None

    def complain(self, column: str, code: str, cause: str) -> None:
        self.sheet.problems.append(Problem(code, cause, self.number, self.sheet.headings.get(column, column)))

    def _read(self, column: str, read: Callable[[str], T]) -> T | None:
        text, values = self.texts[column], self.sheet.values
        try:
            if (read, text) not in values:
                if UNCALCULATED in text:
                    raise cells.CellError(
                        "This formula has no saved value. Open the workbook and save it again."
                    )
                values[read, text] = read(text)
        except cells.CellError as error:
            self.complain(column, "invalid_value", str(error))
            return None
        value: T = values[read, text]
        return value


def read_sheet(
    data: bytes,
    headings: Headings,
    missing: Callable[[set[str]], list[str]],
    worksheet: str | None,
    *,
    choices: Choices | None = None,
    known: Sequence[Person] = (),
    size: limits.Size = limits.USUAL_SIZE,
) -> Sheet:
    """`missing` names the columns that a header with the given fields still lacks.

    `known` is the club's people, with whose numbers a column of numbers must agree.
    """
    reading, choices = Reading(column_choices=list(headings)), choices or Choices()
    with showing(reading):
        layout = lay_out(data, headings, missing, worksheet, choices, known, size, reading)
        named = {each.field: each.heading or each.letter for each in reversed(reading.columns) if each.field}
        asked = [Problem(each.code, str(each), each.row) for each in reading.questions]
        sheet = Sheet(named, layout.header.row, [], [], layout.warnings + asked, reading, choices, layout)
        for line in layout.lines:
            _add_rows(sheet, layout, line)
        if not sheet.rows:
            sheet.raise_problems()
            raise refusal("empty_file", "There are no rows under the header, so there is nothing to import.")
    return sheet


def _add_rows(sheet: Sheet, layout: Layout, line: Line) -> None:
    seats = [{name: line.texts[index] for name, index in seat.items()} for seat in layout.seats]
    if len(seats) > 1:
        seats = [
            seat for seat in seats if not cells.means_nothing(seat["name"]) or _has_score(seat)
        ] or seats[:1]
    if not layout.is_download:
        filled = [text for text in line.texts if text]
        if line.number <= layout.header.row + 2 and is_second_header(seats[0], layout.vocabulary):
            reason: str | None = "It holds more headings."
        else:
            reason = why_stray(filled, seats[0])
        if reason and sheet.leave_out(line.number, " ".join(filled), reason):
            return
    if cause := layout.why_misshapen(line):
        sheet.problems.append(Problem("misshapen_row", cause, line.number))
        return
    for found in seats:
        if layout.numbers_have_prefix:
            found["number"] = without_prefix(found["number"])
        if layout.is_wide and "table" not in found:
            found["table"] = ""
        sheet.rows.append(Row(sheet, line.number, found, line))


def _has_score(seat: dict[str, str]) -> bool:
    return not all(cells.means_nothing(seat.get(name, "")) for name in ("points", "tricks"))


def _ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
