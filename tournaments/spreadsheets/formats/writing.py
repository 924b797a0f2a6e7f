"""Writes tables as CSV and XLSX in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from tournaments.spreadsheets.formats.formulas import defuse, looks_like_formula, restore

Value = str | int | float | None

CSV_TYPE = "text/csv"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST_COLUMN = 40


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> bytes:
    """Return the table as UTF-8 CSV.

    It has a byte-order mark only if it is not plain ASCII, since Excel needs the mark to show accents.
    """
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (header, *rows):
        writer.writerow(defuse(_writable(value)) if isinstance(value, str) else value for value in row)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[Value]], *, title: str) -> bytes:
    workbook, body = Workbook(write_only=True), list(rows)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip_longest(header, *body), start=1):
        width = max(len(str(value or "")) for value in set(column))
        sheet.column_dimensions[get_column_letter(index)].width = min(width + 3, _WIDEST_COLUMN)
    headings = [_text_cell(sheet, text) for text in header]
    for cell in headings:
        cell.font = Font(bold=True)
    sheet.append(headings)
    for row in body:
        sheet.append([_text_cell(sheet, value) if isinstance(value, str) else value for value in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _text_cell(sheet: Any, value: str) -> Cell:
    # A cell typed as text cannot run as a formula. Defuse it only if importing it would otherwise strip an
    # apostrophe that belongs to the text.
    text = _writable(value)
    cell = WriteOnlyCell(
        sheet, _LIKE_AN_ESCAPE.sub("_x005F_", text if restore(text) == text else defuse(text))
    )
    cell.data_type = "s"
    if looks_like_formula(text):
        cell.quotePrefix = True
    return cell


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
