"""Opens an XLSX workbook with openpyxl's loader, within the limits.

This runs the loader's steps itself, because neither mode of `load_workbook` will do. The normal mode builds a
cell for every place in a merged range, however vast, and the read-only mode does not report hidden rows.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from tournaments.spreadsheets.formats import limits
from tournaments.spreadsheets.formats.cells import UNCALCULATED
from tournaments.spreadsheets.formats.problems import SheetError, refusal

# Real workbooks hold about one XML tag for each byte of the file. One with far more was made to waste our
# time.
_FREE_TAGS, _TAGS_PER_BYTE = 200_000, 4
_LONGEST_TEXT = 1000  # Text is cut here: longer than any field allows, but cheap even if many cells share it.


class Worksheet(NamedTuple):
    title: str
    rows: list[list[str]]
    hidden: set[int]


def visible_sheets(data: bytes, size: limits.Size) -> list[Worksheet]:
    try:
        loader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        with loader.archive:
            _check_archive(loader.archive, size, most_tags=_FREE_TAGS + _TAGS_PER_BYTE * len(data))
            sheets = list(_load(loader, size))
    except SheetError:
        raise
    except Exception as error:  # zipfile, zlib, expat and openpyxl each report damage in their own way.
        cause = "The workbook is damaged, or of an unusual kind. Save it again, as ordinary XLSX or as CSV."
        raise refusal("damaged_file", cause) from error
    if not sheets:
        raise refusal("unsupported_file", "No worksheet can be read. Save it as ordinary XLSX or as CSV.")
    return sheets


def _check_archive(archive: zipfile.ZipFile, size: limits.Size, *, most_tags: int) -> None:
    # zipfile never inflates a member past its stated size, so the stated sizes can be trusted.
    if sum(member.file_size for member in archive.infolist()) > size.unpacked:
        raise _too_large(f"unpacks to more than {size.unpacked // limits.MEGABYTE} MB")
    if "[Content_Types].xml" not in archive.namelist():
        raise refusal("unsupported_file", "This is not an XLSX workbook. Save the sheet as XLSX or CSV.")
    tags = {member.filename: archive.read(member).count(b"<") for member in archive.infolist()}
    if sum(tags.values()) > most_tags or tags.get("xl/styles.xml", 0) > _FREE_TAGS:
        raise _too_large("holds far more formatting or repetition than a sheet of its size needs")


def _load(loader: Any, size: limits.Size) -> Iterator[Worksheet]:
    loader.read_manifest()
    loader.read_strings()
    loader.read_workbook()
    apply_stylesheet(loader.archive, loader.wb)
    titles = {
        link.target: _text(sheet.name)[:100]
        for sheet, link in loader.parser.find_sheets()
        if sheet.state == "visible" and link.Type.endswith("/worksheet")
    }
    cells_left = limits.MAX_CELLS
    for path, title in list(titles.items())[: limits.MAX_WORKSHEETS]:
        source, dates = loader.archive.open(path), loader.wb._date_formats
        parser = _Parser(source, loader.shared_strings, True, loader.wb.epoch, dates)
        rows: list[list[str]] = []
        for number, found in parser.parse():
            if texts := {cell["column"]: _text(cell["value"]) for cell in found if cell["value"] is not None}:
                limits.check_cell(number, max(texts), size)
                if (cells_left := cells_left - max(texts) - max(number - len(rows), 0)) < 0:
                    raise _too_large(f"spans more than {limits.MAX_CELLS:,} cells")
                rows += [[]] * (number - len(rows))
                rows[number - 1] = [texts.get(column, "") for column in range(1, max(texts) + 1)]
        hidden = {
            int(row) for row, each in parser.row_dimensions.items() if each.get("hidden") in ("1", "true")
        }
        yield Worksheet(title, rows, hidden)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """Mark a formula that has no saved value, which would otherwise pass for an empty cell."""
        cell = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = UNCALCULATED
        return cell


def _text(value: object) -> str:
    if not isinstance(value, str):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    text = value[:_LONGEST_TEXT]
    return re.sub("[\x00\ud800-\udfff]", "\ufffd", unescape(text)) if "_x" in text else text


def _too_large(how: str) -> SheetError:
    return refusal("file_too_large", f"The workbook {how}. Save the one sheet as CSV.")
