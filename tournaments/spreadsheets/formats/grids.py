"""Opens a CSV or XLSX file as rows of text, within the limits."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, repeat, zip_longest
from typing import Any

from tournaments.spreadsheets.formats import limits
from tournaments.spreadsheets.formats.decoding import Decoded, read_text
from tournaments.spreadsheets.formats.problems import SheetError, refusal
from tournaments.spreadsheets.formats.workbooks import UNCALCULATED, visible_sheets

DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
DELIMITERS = "".join(DELIMITER_NAMES)
_MEGABYTE = 1024 * 1024
_LAST_LINE = "\x00"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class Delimited:
    """A text file split at one delimiter. Which one is right shows only when the header is found."""

    text: str
    delimiter: str
    most_rows: int = limits.MAX_ROWS

    def rows(self) -> Iterator[list[str]]:
        # A quote left open swallows every line below it, and so swallows this last one too.
        lines = io.StringIO(f"{self.text}\n{_LAST_LINE}", newline="")
        count = 0
        try:
            for count, row in enumerate(
                csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True), 1
            ):
                if row == [_LAST_LINE]:
                    return
                if row and row[-1].endswith(_LAST_LINE):
                    raise _open_quote(count)
                _check_size(count, row, self.most_rows)
                yield row
        except csv.Error:
            raise _open_quote(count + 1) from None


@dataclass(frozen=True)
class Worksheet:
    """`values` is its rows, or a sheet of openpyxl's; `formulas` is the same as typed."""

    title: str
    values: Any
    formulas: Any = None
    hidden_rows: Collection[int] = ()
    most_rows: int = limits.MAX_ROWS

    def rows(self) -> Iterator[list[str]]:
        saved, typed = (getattr(each, "values", each) for each in (self.values, self.formulas or ()))
        for count, (values, formulas) in enumerate(zip(saved, chain(typed, repeat(())), strict=False), 1):
            row = [_text(value, formula) for value, formula in zip_longest(values, formulas)]
            _check_size(count, row, self.most_rows)
            yield row


Grid = Delimited | Worksheet


def open_file(
    data: bytes, size: limits.Size, encoding: str | None = None
) -> tuple[list[Grid], Decoded | None]:
    """Its grids, and for a text file, how it was decoded."""
    if len(data) > size.packed:
        raise too_large(size)
    if data.startswith(b"PK\x03\x04"):
        sheets = visible_sheets(data, size)
        return [Worksheet(each.title, each.rows, None, each.hidden, size.rows) for each in sheets], None
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise refusal("unsupported_file", f"This is {kind}. Save the sheet as XLSX or CSV.")
    decoded = read_text(data, encoding)
    if not decoded.text.strip():
        raise refusal("empty_file", "The file is empty. Send a CSV or XLSX file with a header and some rows.")
    return [Delimited(decoded.text, delimiter, size.rows) for delimiter in DELIMITERS], decoded


def too_large(size: limits.Size = limits.USUAL_SIZE) -> SheetError:
    cause = (
        f"The file is larger than {size.packed // _MEGABYTE} MB. Save only what is needed, or split it up."
    )
    return refusal("file_too_large", cause)


def _text(value: object, formula: object) -> str:
    if value is None:
        return UNCALCULATED if formula else ""
    return str(value)


def _check_size(count: int, row: list[str], most_rows: int) -> None:
    if count > most_rows and any(row):
        raise refusal("too_many_rows", f"The sheet has more than {most_rows:,} rows. Split it up.")
    if any(row[limits.MAX_COLUMNS :]):
        raise refusal(
            "too_many_columns", f"There are more than {limits.MAX_COLUMNS} columns. Delete the rest.", count
        )


def _open_quote(row: int) -> SheetError:
    return refusal("open_quote", 'A cell starts here and does not end. Look for a " left open.', row)
