"""Writes tables as CSV and XLSX in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from tournaments.sheets.formulas import defuse, looks_like_formula

Value = str | int | float | None

CSV_TYPE = "text/csv"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST_COLUMN = 40


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> bytes:
    """UTF-8. Excel needs the byte-order mark to show accents; plain ASCII is better off without it."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (header, *rows):
        writer.writerow(defuse(_writable(value)) if isinstance(value, str) else value for value in row)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[Value]], *, title: str) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = title
    sheet.freeze_panes = "A2"
    widths = [0] * len(header)
    for row_number, row in enumerate((header, *rows), start=1):
        for index, value in enumerate(row):
            cell = sheet.cell(row_number, index + 1)
            if isinstance(value, str):
                # A typed cell needs no apostrophe, unless reading would strip one of the text's own.
                text = _writable(value)
                cell.value = defuse(text) if text.startswith("'") else text
                cell.data_type = "s"
                if looks_like_formula(text):
                    cell.quotePrefix = True
            else:
                cell.value = value
            widths[index] = max(widths[index], len(str(value or "")))
    for index, width in enumerate(widths, start=1):
        sheet.cell(1, index).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(index)].width = min(width + 3, _WIDEST_COLUMN)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
