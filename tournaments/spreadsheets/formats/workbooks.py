"""Reads the cells of an XLSX workbook, in the ordinary dialect or the strict one.

openpyxl writes our workbooks but does not read them: its streaming reader hides which rows are hidden, leaves
escapes in the text, knows one dialect, and builds an object for every style before it gives a cell.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel

from tournaments.spreadsheets.formats import limits
from tournaments.spreadsheets.formats.problems import SheetError, refusal

UNCALCULATED = "#UNCALCULATED!"
_MEGABYTE = 1024 * 1024
# Real workbooks hold about one tag for each byte of the file. Far more is made only to be costly.
_FREE_TAGS, _TAGS_PER_BYTE = 200_000, 4
_LONGEST_TEXT = 1000  # Too long for any field, yet cheap however many cells share it.
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")

_Attributes = dict[str, str]


@dataclass
class SavedSheet:
    title: str
    rows: list[list[str]] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)


def visible_sheets(data: bytes, size: limits.Size) -> list[SavedSheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive, size)
            return _Workbook(archive, size, tags_left=_FREE_TAGS + _TAGS_PER_BYTE * len(data)).sheets()
    except SheetError:
        raise
    except Exception as error:  # zipfile, zlib and expat each report damage in their own way.
        cause = "The workbook is damaged or cut short. Save it again, as XLSX or CSV."
        raise refusal("damaged_file", cause) from error


def _check_archive(archive: zipfile.ZipFile, size: limits.Size) -> None:
    # zipfile never inflates a member past its stated size, so the stated sizes can be trusted.
    if sum(member.file_size for member in archive.infolist()) > size.unpacked:
        raise _too_large(f"unpacks to more than {size.unpacked // _MEGABYTE} MB")
    if "[Content_Types].xml" not in archive.namelist():
        raise refusal("unsupported_file", "This is not an XLSX workbook. Save the sheet as XLSX or CSV.")


def _too_large(how: str) -> SheetError:
    return refusal("file_too_large", f"The workbook {how}. Save the one sheet as CSV.")


@dataclass
class _Workbook:
    archive: zipfile.ZipFile
    size: limits.Size
    tags_left: int
    cells_left: int = limits.MAX_CELLS
    strings: list[str] = field(default_factory=list)
    date_styles: set[str] = field(default_factory=set)

    def sheets(self) -> list[SavedSheet]:
        book = next(path for kind, path in self._links("").values() if kind == "officeDocument")
        if not book.endswith(".xml"):
            raise refusal("unsupported_file", "This is a binary workbook. Save the sheet as XLSX or CSV.")
        links = self._links(book)
        parts = dict(links.values())
        if "styles" in parts:
            self._find_date_styles(parts["styles"])
        if "sharedStrings" in parts:
            self._parse(parts["sharedStrings"], _Cells(self, SavedSheet("")))
        sheets: list[SavedSheet] = []
        for tag, attributes in self._elements(book):
            if tag == "sheet" and attributes.get("state", "visible") == "visible":
                kind, path = links[next(value for name, value in attributes.items() if name.endswith(":id"))]
                if kind == "worksheet" and len(sheets) < limits.MAX_WORKSHEETS:
                    sheets.append(SavedSheet(_unescaped(attributes["name"])[:100]))
                    self._parse(path, _Cells(self, sheets[-1]))
        if not sheets:
            raise refusal("unsupported_file", "This file has no worksheet. Save the sheet as XLSX or CSV.")
        return sheets

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the path of each part that this one refers to."""
        folder, name = posixpath.split(part)
        return {
            link["Id"]: (
                posixpath.basename(link["Type"]),
                posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/"),
            )
            for tag, link in self._elements(posixpath.join(folder, "_rels", f"{name}.rels"))
            if tag == "Relationship"
        }

    def _find_date_styles(self, part: str) -> None:
        """A number that Excel took for a date must not pass as a score or a club number."""
        dates = {str(number) for number, code in BUILTIN_FORMATS.items() if is_date_format(code)}
        index = None
        for tag, attributes in self._elements(part):
            if tag == "numFmt" and index is None and is_date_format(attributes.get("formatCode", "")[:255]):
                dates.add(attributes["numFmtId"])
            elif tag == "cellXfs":
                index = 0
            elif tag == "xf" and index is not None:
                if attributes.get("numFmtId") in dates:
                    self.date_styles.add(str(index))
                index += 1

    def _elements(self, part: str) -> list[tuple[str, _Attributes]]:
        found: list[tuple[str, _Attributes]] = []
        self._parse(part, lambda tag, attributes: found.append((tag.rpartition(":")[2], attributes)))
        return found

    def _parse(self, part: str, start: Callable[[str, _Attributes], None]) -> None:
        xml = self.archive.read(part)
        # Bytes count too, or one long part could be named as every worksheet.
        self.tags_left -= max(xml.count(b"<"), len(xml) // 100)
        if self.tags_left < 0:
            raise _too_large("holds far more formatting or repetition than a sheet of its size needs")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _forbid_entities
        parser.StartElementHandler = start
        if isinstance(start, _Cells):
            parser.EndElementHandler, parser.CharacterDataHandler = start.end, start.characters
        parser.Parse(xml, True)


def _forbid_entities(*declaration: object) -> None:
    raise ValueError("No workbook declares a document type.")


class _Cells:
    """Listens to the parser of a worksheet, or of the strings that worksheets share."""

    def __init__(self, book: _Workbook, sheet: SavedSheet) -> None:
        self.book, self.sheet = book, sheet
        self.row = self.column = 0
        self.cell: _Attributes = {}
        self.pieces: list[str] = []
        self.is_listening = self.is_phonetic = self.has_formula = False

    def __call__(self, tag: str, attributes: _Attributes) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("c", "si"):
            self.cell, self.pieces, self.has_formula = attributes, [], False
        elif tag in ("v", "t"):
            self.is_listening = not self.is_phonetic
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            if attributes.get("hidden") in ("1", "true"):
                self.sheet.hidden.add(self.row)
        elif tag == "f":
            self.has_formula = True
        elif tag == "rPh":
            self.is_phonetic = True

    def characters(self, text: str) -> None:
        if self.is_listening:
            self.pieces.append(text)

    def end(self, tag: str) -> None:
        tag, self.is_listening = tag.rpartition(":")[2], False
        if tag == "c":
            letters = self.cell.get("r", "").rstrip("0123456789")
            self.column = column_index_from_string(letters) if letters else self.column + 1
            if text := self._text():
                self._put(text)
        elif tag == "si":
            self.book.strings.append(_unescaped("".join(self.pieces)))
        elif tag == "rPh":
            self.is_phonetic = False

    def _text(self) -> str:
        text, kind = "".join(self.pieces), self.cell.get("t", "n")
        if not text:
            return UNCALCULATED if self.has_formula and kind != "str" else ""
        if kind == "s":
            return self.book.strings[int(text)]
        if kind == "b":
            return str(text in ("1", "true"))
        if kind != "n":
            return _unescaped(text)
        if self.cell.get("s") in self.book.date_styles:
            try:
                return str(from_excel(float(text)))
            except (OverflowError, ValueError):
                return "#VALUE!"
        return text if text.lstrip("-").isdecimal() else f"{float(text):.15g}"

    def _put(self, text: str) -> None:
        """Whatever lies beyond a limit goes just beyond it, where the grid refuses it."""
        rows = self.sheet.rows
        row, column = min(self.row, self.book.size.rows + 1), min(self.column, limits.MAX_COLUMNS + 1)
        if row > len(rows):
            self._spend(row - len(rows))
            rows += ([] for _ in range(row - len(rows)))
        cells = rows[row - 1]
        if column > len(cells):
            self._spend(column - len(cells))
            cells += [""] * (column - len(cells))
        cells[column - 1] = text

    def _spend(self, cells: int) -> None:
        self.book.cells_left -= cells
        if self.book.cells_left < 0:
            raise _too_large(f"spans more than {limits.MAX_CELLS:,} cells")


def _unescaped(text: str) -> str:
    text = text[:_LONGEST_TEXT]
    if "_x" not in text:
        return text
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x00", "\ufffd")
