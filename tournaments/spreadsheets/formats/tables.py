"""Reads the rows under a file's header into fields, and records how they were read."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from typing import Any, TypeVar

from openpyxl.utils import get_column_letter

from tournaments.clubs.names import Person, joined_name
from tournaments.spreadsheets.formats import cells, limits, text_files
from tournaments.spreadsheets.formats.columns import choose_columns, is_form_export, without_prefix
from tournaments.spreadsheets.formats.evidence import Columns, Evidence
from tournaments.spreadsheets.formats.header import FileKind, Header, find_header
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Meaning
from tournaments.spreadsheets.formats.labels import why_not_data
from tournaments.spreadsheets.formats.problems import Problem, SheetError, refusal, sure_or_asking
from tournaments.spreadsheets.formats.reading import (
    Answer,
    Choices,
    Column,
    LeftOut,
    Reading,
    RowText,
    ShownRow,
    examples,
)

T = TypeVar("T")

_ROWS_SHOWN = 6
_NAMES_SHOWN = 200
_ROWS_SAMPLED = 1500
_MOST_ROWS_WARNED_OF = 100
_RUNS_ON = "\x00"  # This is appended to a cell that seems to have swallowed the rows below it.


@dataclass
class Sheet:
    """The rows under a header. Readers note what is wrong and carry on, so one reply lists it all."""

    reading: Reading
    header: Header
    is_download: bool
    """Whether the file is one of our own downloads. If so, a row is a person however odd its name looks."""
    columns: list[Evidence] = field(default_factory=list, repr=False)
    rows: list["Row"] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    values: dict[tuple[object, str], Any] = field(default_factory=dict, repr=False)
    """A cache of parsed cells, by reader and text, since a long file repeats a few values."""

    @property
    def headings(self) -> dict[str, str]:
        return {each.field: each.heading or each.letter for each in self.reading.columns[::-1] if each.field}

    def raise_problems(self) -> None:
        if self.problems:
            raise SheetError(self.problems)

    def leave_out(self, row: int, text: str, reason: str) -> bool:
        """Leave a row out and return True, unless the sender chose to keep it."""
        if row in self.reading.choices.keep:
            return False
        self.reading.left_out.append(LeftOut(row, text[:100], reason))
        if len(self.warnings) < _MOST_ROWS_WARNED_OF and row not in self.reading.choices.leave_out:
            self.warnings.append(Problem("skipped_row", f"{cells.quoted(text)} is left out. {reason}", row))
        return True

    def doubt(self, code: str, text: str, rows: Sequence["Row"], subject: str = "") -> None:
        """Ask whether some rows belong, unless the sender has said so now or in an earlier import.

        Rows that are asked about, or were left out before, are removed from `self.rows`. An answer is
        remembered under `subject` if it is the same for all the rows, and otherwise under each row's name.
        """
        choices, asked, dropped = self.reading.choices, {}, set()
        is_alike = len({(row.number in choices.keep, row.number in choices.leave_out) for row in rows}) == 1
        for row in rows:
            own, shared = (code, subject, row.name), (code, subject)
            if row.number in choices.keep or row.number in choices.leave_out:
                self.reading.remember(row.number in choices.keep, *(shared if subject and is_alike else own))
                continue
            earlier = next(
                (it for key in (own, shared) if (it := self.reading.recall(*key)) is not None), None
            )
            if earlier is None:
                asked[row.number] = row.name[:100]
            elif not earlier and self.leave_out(row.number, row.name, "You left out such a row before."):
                dropped.add(row.number)
        self.rows = [row for row in self.rows if row.number not in asked and row.number not in dropped]
        if asked:
            numbers, them = _ranges(sorted(asked)), "it" if len(asked) == 1 else "them"
            answers = [
                Answer(f"Keep {them}", examples(asked.values()), {"keep": numbers}),
                Answer(f"Leave {them} out", [], {"leave_out": numbers}),
            ]
            self.reading.ask(code, text, answers, min(asked), map(RowText._make, asked.items()))

    def settle_rows(self) -> None:
        """Ask about hidden rows, and drop those that the sender left out. Call it after any `doubt`."""
        hidden = [row for row in self.rows if row.number in self.header.grid.hidden]
        self.doubt("hidden_rows", "Some rows are hidden or filtered out in the workbook.", hidden)
        self.rows = [row for row in self.rows if row.number not in self.reading.choices.leave_out]
        gone = {each.row for each in self.reading.left_out}
        self.reading.names = [each for each in self.reading.names if each.row not in gone]


@dataclass(slots=True)
class Row:
    sheet: Sheet = field(repr=False)
    number: int
    texts: dict[str, str]
    line: list[str] = field(repr=False)
    """All the row's cells, read or not."""

    @property
    def name(self) -> str:
        """Return the name as it is written, not yet checked."""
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
        number, reference = self.optional("number", _club_number), self.optional("reference", cells.reference)
        if not self.texts["name"] and not self.has("number") and not self.has("reference"):
            self.complain("name", "missing_value", "There is no name. Fill it in, or leave the row out.")
        if reference and not self.sheet.is_download:  # Some gradebooks write "#" to keep a number as text.
            reference = reference.removeprefix("#")
        name, email = self._read("name", cells.name), self.optional("email", cells.email)
        return (
            Person(name or "", number, reference or "", email or "") if name or number or reference else None
        )

    def complain(self, column: str, code: str, cause: str) -> None:
        self.sheet.problems.append(Problem(code, cause, self.number, self.sheet.headings.get(column, column)))

    def _read(self, column: str, read: Callable[[str], T]) -> T | None:
        text, values = self.texts[column], self.sheet.values
        try:
            if (read, text) not in values:
                if cells.UNCALCULATED in text:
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
    data: bytes, kind: FileKind, worksheet: str | None, choices: Choices | None, known: Sequence[Person]
) -> Sheet:
    """Return the file's rows by field. Raises `SheetError` if its encoding, header or columns are unsure."""
    reading = Reading(list(kind.fields), choices or Choices())
    with sure_or_asking(reading):
        header, encodings = find_header(data, kind, worksheet, reading)
        reading.header_row, reading.signature = header.row, header.signature
        reading.worksheet = header.grid.worksheet or None
        if len(header.texts) > 1 or reading.choices.delimiter:
            reading.delimiter = text_files.DELIMITER_NAMES.get(header.grid.delimiter)
        sheet = Sheet(reading, header, ",".join(header.texts).startswith(kind.downloads))
        lines = _read_lines(sheet, kind.size)
        columns, seats = Columns(sheet.columns, reading), []
        try:
            if not reading.questions and not _ask_about_header(sheet, lines):
                seats = choose_columns(columns, header, kind, known, is_download=sheet.is_download)
        finally:
            _offer_spellings(sheet, encodings)
        for number, texts in lines.items() if seats else ():
            _add_rows(sheet, number, texts, seats)
        names = {row.name[:100]: row.number for row in sheet.rows[:_ROWS_SAMPLED][::-1] if row.name}
        reading.names = sorted(RowText(number, name) for name, number in names.items())[:_NAMES_SHOWN]
        if not reading.questions and not sheet.rows:
            sheet.raise_problems()
            raise refusal("empty_file", "There are no rows under the header, so there is nothing to import.")
    for each in sheet.columns:
        if each.meaning.field == "number" and each.column.note and not is_form_export(reading):
            code = "numbers_changed" if each.column.field else "numbers_ignored"
            if each.column.field or "number" not in sheet.headings:
                sheet.warnings.append(Problem(code, each.column.note, None, each.column.heading))
    return sheet


def _read_lines(sheet: Sheet, size: limits.Size) -> dict[int, list[str]]:
    """Return the tidied cells of each row under the header, by its number, and sample the columns."""
    header, reading, delimiter = sheet.header, sheet.reading, sheet.header.grid.delimiter

    @cache
    def tidy(text: str) -> str:
        runs_on = delimiter and delimiter in text and re.search("[\r\n]", text)
        return cells.tidy(text) + (_RUNS_ON if runs_on else "")

    lines, cells_left = {}, limits.MAX_CELLS
    headings = [text.casefold() for text in header.texts if text]
    for number, row in enumerate(header.grid.rows(), start=1):
        if not any(row):
            continue
        limits.check_cell(number, len(row) if any(row[limits.MAX_COLUMNS :]) else 1, size)
        texts = list(map(tidy, row[: limits.MAX_COLUMNS]))
        if number == header.row or not (filled := [text for text in texts if text]):
            continue
        if (cells_left := cells_left - max(len(texts), len(header.texts))) < 0:
            raise refusal(
                "too_many_rows", f"The sheet spans more than {limits.MAX_CELLS:,} cells. Split it up."
            )
        if number < header.row:
            reading.left_out.append(LeftOut(number, _joined(filled), "It is above the headings."))
            continue
        if len(reading.first_rows) < _ROWS_SHOWN:
            reading.first_rows.append(ShownRow(number, [_joined([text]) for text in texts]))
        repeats = len(filled) == len(headings) and [text.casefold() for text in filled] == headings
        if repeats and number not in reading.choices.keep:
            reading.left_out.append(LeftOut(number, _joined(filled), "It repeats the headings."))
        else:
            lines[number] = texts
    if not lines and not header.missing:
        raise refusal("empty_file", "There are no rows under the header, so there is nothing to import.")
    width = len(header.texts) if delimiter and header.row else max(map(len, [header.texts, *lines.values()]))
    for texts in lines.values():
        texts.extend([""] * (width - len(texts)))
    padding = width - len(header.texts)
    reading.columns = [
        Column(get_column_letter(at), text) for at, text in enumerate(header.texts + [""] * padding, 1)
    ]
    # A form puts "anonymous" for the account of someone who was not signed in.
    blanks = ("-", "n/a", "anonymous" if is_form_export(reading) else "")
    sample = [
        texts
        for number, texts in islice(lines.items(), _ROWS_SAMPLED)
        if number not in reading.choices.leave_out
    ]
    if lines and lines.keys() <= reading.choices.leave_out:
        raise refusal("empty_file", "Every row is left out, so there is nothing to import.")
    sheet.columns = [
        Evidence(
            column, meaning, ["" if texts[at].casefold() in blanks else texts[at][:200] for texts in sample]
        )
        for at, (column, meaning) in enumerate(
            zip(reading.columns, header.meanings + [Meaning()] * padding, strict=True)
        )
    ]
    return lines


def _ask_about_header(sheet: Sheet, lines: dict[int, list[str]]) -> bool:
    """If nothing shows that the first row is headings, ask whether it is. Return whether it was asked."""
    header, choices = sheet.header, sheet.reading.choices
    is_known = header.fields() or header.is_remembered or any(each.is_headed for each in sheet.columns)
    is_named = any(name.casefold() in map(str.casefold, header.texts) for name in choices.columns)
    if is_known or is_named or not header.row or choices.header_row is not None:
        return False
    shown = [_joined(texts) for texts in (header.texts, *islice(lines.values(), 3))]
    answers = [
        Answer("It holds headings", examples(shown[1:]), {"header_row": str(header.row)}),
        Answer("It is a person", examples(shown), {"header_row": "0"}),
    ]
    sheet.reading.ask("unknown_headings", f"What is row {header.row}?", answers, header.row)
    return True


def _offer_spellings(sheet: Sheet, plausible: list[str]) -> None:
    """Show the sender how each encoding spells the cells that are not ASCII.

    Only the columns that would be stored are shown, or every column while those are still in question.
    """
    stored = [
        at
        for at, each in enumerate(sheet.reading.columns)
        if each.field in (*NAME_FIELDS, "reason", "reference")
    ]
    is_settled = stored and not sheet.reading.questions
    rows = islice(sheet.header.grid.rows(), sheet.header.row, None if len(plausible) > 1 else _ROWS_SAMPLED)
    texts = (text for row in rows for at, text in enumerate(row) if not is_settled or at in stored)
    if plausible and (accented := dict.fromkeys(text[:200] for text in texts if not text.isascii())):
        text_files.offer_spellings(sheet.reading, list(accented)[:_ROWS_SAMPLED], plausible)


def _add_rows(sheet: Sheet, number: int, texts: list[str], seats: list[dict[str, int]]) -> None:
    found = [{name: texts[index] for name, index in seat.items()} for seat in seats]
    if len(seats) > 1:
        taken = [
            seat
            for seat in found
            if not all(cells.means_nothing(seat.get(name, "")) for name in ("name", "points", "tricks"))
        ]
        found = [{"table": ""} | seat for seat in taken or found[:1]]
    is_ours = sheet.is_download and found[0].get("number")
    if number in sheet.reading.choices.leave_out:
        sheet.reading.left_out.append(LeftOut(number, _joined(texts), "You left it out."))
    elif (
        not is_ours
        and (reason := why_not_data(texts, found[0]))
        and sheet.leave_out(number, _joined(texts), reason)
    ):
        return
    elif any(texts[len(sheet.columns) :]):
        delimiter = sheet.header.grid.delimiter
        cause = f"There are more cells than headings. Put quotes round any cell that holds {delimiter!r}."
        sheet.problems.append(Problem("misshapen_row", cause, number))
        return
    elif any(text.endswith(_RUNS_ON) for seat in found for text in seat.values()):
        sheet.problems.append(
            Problem("misshapen_row", 'A cell runs over several rows. Look for a " left open.', number)
        )
        return
    sheet.rows += [Row(sheet, number, seat, texts) for seat in found]


def _club_number(text: str) -> int:
    return cells.club_number(without_prefix(text))


def _joined(texts: list[str]) -> str:
    return " ".join(filter(None, texts)).replace(_RUNS_ON, "")[:100]


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda it: it[1] - it[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
