"""Finds the header in a file, and reads the rows below it by field."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from tournaments.sheets import cells, limits
from tournaments.sheets.grids import UNCALCULATED, Delimited, Grid, Worksheet, open_grids
from tournaments.sheets.headings import Headings, heading_index, heading_key
from tournaments.sheets.problems import Problem, SheetError, refusal

T = TypeVar("T")

_TOTALS_ROW = re.compile(r"(?:grand |sub-?)?totals?(?: (?:members|players))?[:\s\d]*|sum", re.IGNORECASE)
_RULED_LINE = re.compile(r"[-=_+|:* ]*|```\w*")


@dataclass
class Sheet:
    """The rows under a header. Readers note what is wrong and carry on, so one reply lists it all."""

    headings: dict[str, str]
    header_row: int
    rows: list["Row"] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def raise_problems(self) -> None:
        if self.problems:
            raise SheetError(self.problems)


@dataclass(frozen=True)
class Person:
    """Whom a row is about: a name, a club number, or both."""

    name: str
    number: int | None = None

    def __str__(self) -> str:
        return self.name or f"number {self.number}"


@dataclass
class Row:
    sheet: Sheet = field(repr=False)
    number: int
    texts: dict[str, str]

    def has(self, column: str) -> bool:
        return not cells.means_nothing(self.texts.get(column, ""))

    def optional(self, column: str, read: Callable[[str], T]) -> T | None:
        return self._read(column, read) if self.has(column) else None

    def required(self, column: str, read: Callable[[str], T]) -> T | None:
        if not self.has(column):
            self.complain(column, "missing_value", "The cell is empty. Fill it in, or delete the row.")
        return self.optional(column, read)

    def person(self) -> Person | None:
        whole, first, last = (self.texts.get(column, "") for column in ("name", "first_name", "surname"))
        if last and "first_name" not in self.sheet.headings and last not in whole:
            whole, first = "", whole  # Beside "Surname", "Name" is the first name.
        self.texts["name"] = whole or f"{first} {last}".strip()
        number = self.optional("number", cells.club_number)
        if not self.texts["name"] and not self.has("number"):
            self.complain("name", "missing_value", "There is no name. Fill it in, or delete the row.")
        name = self._read("name", cells.name)
        return Person(name or "", number) if name or number else None

    def complain(self, column: str, code: str, cause: str) -> None:
        self.sheet.problems.append(Problem(code, cause, self.number, self.sheet.headings.get(column, column)))

    def _read(self, column: str, read: Callable[[str], T]) -> T | None:
        try:
            if UNCALCULATED in self.texts[column]:
                raise cells.CellError("This formula has no saved value. Open the workbook and save it again.")
            return read(self.texts[column])
        except cells.CellError as error:
            self.complain(column, "invalid_value", str(error))
            return None


@dataclass(frozen=True)
class _Header:
    grid: Grid
    row: int
    texts: list[str]
    columns: dict[str, list[int]]
    missing: list[str]

    @property
    def merit(self) -> tuple[int, int, bool]:
        """A lone "Members" or "Players" is a title, if a heading as good comes below it."""
        filled = [text for text in self.texts if text]
        could_be_title = len(filled) == 1 and heading_key(filled[0]).endswith("s")
        return -len(self.missing), len(self.columns), not could_be_title


def read_sheet(
    data: bytes, headings: Headings, missing: Callable[[set[str]], list[str]], worksheet: str | None
) -> Sheet:
    """`missing` names the columns that a header with the given fields still lacks."""
    grids = _chosen(open_grids(data), worksheet)
    header = _best_header(grids, headings, missing)
    columns = {name: _only_column(header, indexes) for name, indexes in header.columns.items()}
    sheet = Sheet({name: header.texts[index] for name, index in columns.items()}, header.row)
    for number, texts in _body(header, sheet):
        found = {name: texts[index] for name, index in columns.items() if index < len(texts)}
        if any(found.values()):
            sheet.rows.append(Row(sheet, number, found))
    if not sheet.rows:
        sheet.raise_problems()
        raise refusal("empty_file", "There are no rows under the header, so there is nothing to import.")
    return sheet


def _chosen(grids: list[Grid], worksheet: str | None) -> list[Grid]:
    titles = [grid.title for grid in grids if isinstance(grid, Worksheet)]
    if not worksheet or not titles:
        return grids
    chosen = [
        grid for grid, title in zip(grids, titles, strict=True) if title.casefold() == worksheet.casefold()
    ]
    if not chosen:
        raise refusal("unknown_worksheet", f"There is no such worksheet. Choose from: {', '.join(titles)}.")
    return chosen


def _best_header(grids: list[Grid], headings: Headings, missing: Callable[[set[str]], list[str]]) -> _Header:
    index = heading_index(headings)
    headers, failures = [], []
    for grid in grids:
        try:
            candidates = list(_candidates(grid, index, missing))
        except SheetError as error:  # Under the wrong delimiter, a sound file can look unsound.
            failures.append(error)
        else:
            headers += [max(candidates, key=lambda header: header.merit)] if candidates else []
    best = max(headers, key=lambda header: header.merit, default=None)
    if failures and (best is None or best.missing):
        raise failures[0]
    if best is None or best.missing:
        lacking = best.missing if best else missing(set())
        cause = f"The header has no column for {', nor for '.join(lacking)}. Add or rename a heading."
        raise refusal("missing_column", cause, best.row if best and best.columns else None)
    if isinstance(best.grid, Worksheet):
        _refuse_rival_worksheets([header for header in headers if not header.missing])
    elif len(best.texts) == 1:
        # A lone column has no delimiter, and "Smith, Ann" in it is one name.
        return next((header for header in reversed(headers) if header.merit == best.merit), best)
    return best


def _candidates(
    grid: Grid, index: dict[str, tuple[str, bool]], missing: Callable[[set[str]], list[str]]
) -> Iterator[_Header]:
    for number, row in enumerate(islice(grid.rows(), limits.MAX_TITLE_ROWS + 1), start=1):
        texts = [cells.tidy(text) for text in row[: limits.MAX_COLUMNS]]
        found = [(place, *index[key]) for place, key in enumerate(map(heading_key, texts)) if key in index]
        documented = {name for _, name, is_documented in found if is_documented}
        columns: dict[str, list[int]] = {}
        for place, name, is_documented in found:
            if is_documented or name not in documented:
                columns.setdefault(name, []).append(place)
        if columns:
            yield _Header(grid, number, texts, columns, missing(set(columns)))


def _refuse_rival_worksheets(headers: list[_Header]) -> None:
    titles = [header.grid.title for header in headers if isinstance(header.grid, Worksheet)]
    if len(titles) > 1:
        cause = f"Several worksheets could be meant: {', '.join(titles)}. Name one with `worksheet`."
        raise refusal("ambiguous_worksheet", cause)


def _only_column(header: _Header, indexes: list[int]) -> int:
    if len(indexes) > 1:
        first, second = (header.texts[index] for index in indexes[:2])
        cause = f'This means the same as the column "{first}". Rename or delete one of the two.'
        raise refusal("ambiguous_column", cause, header.row, second)
    return indexes[0]


def _body(header: _Header, sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    width = len(header.texts)
    heading_texts = [text.casefold() for text in header.texts if text]
    for number, row in enumerate(header.grid.rows(), start=1):
        if number <= header.row or not any(row):
            continue
        texts = [cells.tidy(text) for text in row]
        filled = [text.casefold() for text in texts if text]
        if filled == heading_texts or all(_RULED_LINE.fullmatch(text) for text in filled):
            continue
        if _TOTALS_ROW.fullmatch(filled[0]):
            sheet.warnings.append(Problem("skipped_row", "This row of totals is left out.", number))
        elif cause := _misshapen(header, row, width):
            sheet.problems.append(Problem("misshapen_row", cause, number))
        else:
            yield number, texts


def _misshapen(header: _Header, row: list[str], width: int) -> str | None:
    if not isinstance(header.grid, Delimited):
        return None
    delimiter = header.grid.delimiter
    if any(text.strip() for text in row[width:]):
        return f"There are more cells than headings. Put quotes round any cell that holds {delimiter!r}."
    read = [row[place] for places in header.columns.values() for place in places if place < len(row)]
    if any(delimiter in text and re.search("[\r\n]", text) for text in read):
        return 'A cell runs over several rows. Look for a " left open.'
    return None
