"""Opens a CSV or XLSX file as rows of text, within the limits."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat, zip_longest
from typing import Any

from openpyxl import load_workbook

from tournaments.sheets import limits
from tournaments.sheets.decoding import decode
from tournaments.sheets.problems import SheetError, refusal

DELIMITERS = ",;\t|"
UNCALCULATED = "#UNCALCULATED!"
_VALUELESS_FORMULA = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_MEGABYTE = 1024 * 1024
_LAST_EXCEL_ROW = 1_048_576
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
                _check_size(count, row)
                yield row
        except csv.Error:
            raise _open_quote(count + 1) from None


@dataclass(frozen=True)
class Worksheet:
    """`formulas` is the same sheet as typed, where the program that saved it left formulas without values."""

    title: str
    values: Any
    formulas: Any = None

    def rows(self) -> Iterator[list[str]]:
        typed = _cells(self.formulas) if self.formulas else repeat(())
        try:
            for count, (values, formulas) in enumerate(
                zip(_cells(self.values), typed, strict=False), start=1
            ):
                if count > _LAST_EXCEL_ROW:
                    raise _damaged()
                row = [_text(value, formula) for value, formula in zip_longest(values, formulas)]
                _check_size(count, row)
                yield row
        except SheetError:
            raise
        except Exception as error:  # openpyxl reports damage with whatever its parsers raise.
            raise _damaged() from error


Grid = Delimited | Worksheet


def open_grids(data: bytes) -> list[Grid]:
    """Every way to see the file as a grid: each visible worksheet, or each delimiter."""
    if len(data) > limits.MAX_BYTES:
        raise too_large()
    if data.startswith(b"PK\x03\x04"):
        return list(_worksheets(data))
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise refusal("unsupported_file", f"This is {kind}. Save the sheet as XLSX or CSV.")
    text = decode(data)
    if not text.strip():
        raise refusal("empty_file", "The file is empty. Send a CSV or XLSX file with a header and some rows.")
    return [Delimited(text, delimiter) for delimiter in DELIMITERS]


def too_large() -> SheetError:
    size = limits.MAX_BYTES // _MEGABYTE
    return refusal(
        "file_too_large", f"The file is larger than {size} MB. Save only the sheet that is needed."
    )


def _worksheets(data: bytes) -> Iterator[Worksheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive)
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            has_uncalculated = any(_VALUELESS_FORMULA.search(part) for part in parts)
        sheets = _visible_sheets(data, calculated=True)
        typed = _visible_sheets(data, calculated=False) if has_uncalculated else []
    except SheetError:
        raise
    except Exception as error:
        raise _damaged() from error
    return (Worksheet(sheet.title, sheet, formulas) for sheet, formulas in zip_longest(sheets, typed))


def _visible_sheets(data: bytes, *, calculated: bool) -> list[Any]:
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=calculated, keep_links=False)
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"][: limits.MAX_WORKSHEETS]


def _cells(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # The stated ones are often wrong, and rows beyond them would be dropped.
    for row in sheet.iter_rows(values_only=True):
        yield row[: limits.MAX_COLUMNS + 1]


def _text(value: object, formula: object) -> str:
    if value is None:
        return UNCALCULATED if formula else ""
    return str(value)


def _check_archive(archive: zipfile.ZipFile) -> None:
    # zipfile never inflates a member past its stated size, so the stated sizes can be trusted.
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        size = limits.MAX_UNPACKED_BYTES // _MEGABYTE
        raise refusal(
            "file_too_large", f"The workbook unpacks to more than {size} MB. Save the one sheet as CSV."
        )
    if "[Content_Types].xml" not in archive.namelist():
        raise refusal("unsupported_file", "This is not an XLSX workbook. Save the sheet as XLSX or CSV.")


def _check_size(count: int, row: list[str]) -> None:
    if count > limits.MAX_ROWS and any(row):
        raise refusal("too_many_rows", f"The sheet has more than {limits.MAX_ROWS:,} rows. Split it up.")
    if any(row[limits.MAX_COLUMNS :]):
        raise refusal(
            "too_many_columns", f"There are more than {limits.MAX_COLUMNS} columns. Delete the rest.", count
        )


def _open_quote(row: int) -> SheetError:
    return refusal("open_quote", 'A cell starts here and does not end. Look for a " left open.', row)


def _damaged() -> SheetError:
    return refusal("damaged_file", "The workbook is damaged or cut short. Save it again, as XLSX or CSV.")
