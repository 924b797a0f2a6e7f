"""Opens a file, picks its worksheet or delimiter, and finds its row of headings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats import cells, limits, text_files
from tournaments.spreadsheets.formats.headings import Fit, Meaning, meaning, seat_meaning
from tournaments.spreadsheets.formats.problems import SheetError, refusal
from tournaments.spreadsheets.formats.reading import Answer, Reading, digest, examples
from tournaments.spreadsheets.formats.workbooks import visible_sheets

_USUAL_TITLE_ROWS = 3
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


class FileKind(NamedTuple):
    """What a roster or a results file may hold."""

    fields: tuple[str, ...]
    missing: Callable[[set[str]], list[str]]
    """Returns the fields that a file with the given ones still needs."""
    size: limits.Size
    downloads: tuple[str, ...]
    """How the headings of our own downloads begin, joined by commas."""


class Grid(NamedTuple):
    """A worksheet, or a text file split at one delimiter."""

    rows: Callable[[], Iterable[list[str]]]
    worksheet: str = ""
    delimiter: str = ""
    hidden: Collection[int] = ()


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    """The header's row number, counted from 1, or 0 if the file has no headings."""
    texts: list[str]
    meanings: list[Meaning]
    missing: list[str]
    signature: str
    is_remembered: bool
    below: list[list[str]]

    def fields(self, least: Fit = Fit.LOOSE) -> set[str]:
        pairs = zip(self.meanings, self.texts, strict=True)
        return {each.field for each, text in pairs if each.fit >= least and text.casefold() != "no"}

    @property
    def width(self) -> int:
        return sum(map(bool, self.texts)) if self.row else len(self.texts)

    @property
    def merit(self) -> tuple[int, ...]:
        """Return a sort key that is highest for the likeliest header.

        A lone plural such as "Players" may be a title, so it ranks low.
        """
        could_be_title = self.width == 1 and "".join(self.texts).casefold().endswith("s")
        counts = (len(self.fields(Fit.CLEAR)), len(self.fields()))
        rest = not could_be_title if self.fields() else self.width
        return (self.is_remembered, -len(self.missing), self.width > 1, *counts, rest, bool(self.below))


def find_header(
    data: bytes, kind: FileKind, worksheet: str | None, reading: Reading
) -> tuple[Header, list[str]]:
    """Return the likeliest header, which may lack needed columns, and a text file's plausible encodings."""
    limits.check_bytes(len(data), kind.size)
    if not data:
        raise refusal("empty_file", "The file is empty. Send a CSV or XLSX file with a header and some rows.")
    for signature, name in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise refusal("unsupported_file", f"This is {name}. Save the sheet as XLSX or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _in_workbook(data, kind, worksheet, reading), []
    chosen, remembered = reading.choices.encoding, reading.choices.remembered
    plausible = [chosen] if chosen else text_files.plausible_encodings(data)
    # Use a remembered encoding only if it is plausible for this file, which may have been saved differently.
    for encoding in [name for name in plausible if name in {each.encoding for each in remembered.values()}]:
        with suppress(SheetError):
            header = _in_text(data, encoding, kind, reading)
            if header.is_remembered and remembered[header.signature].encoding == encoding:
                return header, [encoding]
    return _in_text(data, plausible[0], kind, reading), plausible


def _in_text(data: bytes, encoding: str, kind: FileKind, reading: Reading) -> Header:
    reading.encodings = [
        Answer(label, [], {"encoding": name}) for name, label in text_files.ENCODINGS.items()
    ]
    text = text_files.decode(data, encoding)
    reading.encoding, reading.encodings = encoding, []
    headers, failures = [], []
    for delimiter, name in text_files.DELIMITER_NAMES.items():
        try:
            if reading.choices.delimiter in (None, name):
                grid = Grid(partial(text_files.split, text, delimiter), delimiter=delimiter)
                headers += _best_row(grid, kind, reading)
        except SheetError as error:  # A good file can fail under the wrong delimiter, so try the others.
            failures.append(error)
    if failures and all(each.missing and each.width < 2 for each in headers):
        raise failures[0]
    best = _best(headers)
    # For a single column, prefer the rarest delimiter, so that "Smith, Ann" stays one name.
    return best if len(best.texts) > 1 else _best(headers[::-1])


def _in_workbook(data: bytes, kind: FileKind, worksheet: str | None, reading: Reading) -> Header:
    sheets = visible_sheets(data, kind.size)
    reading.worksheets = [each.title for each in sheets]
    if worksheet:
        sheets = [each for each in sheets if each.title.strip().casefold() == worksheet.strip().casefold()]
    if not sheets:
        cause = f"There is no such worksheet. Choose from: {', '.join(reading.worksheets)}."
        raise refusal("unknown_worksheet", cause)
    grids = [Grid(each.rows.__iter__, each.title, hidden=each.hidden) for each in sheets]
    headers = [header for grid in grids for header in _best_row(grid, kind, reading)]
    filled = [each for each in headers if each.below]
    rivals = [each for each in filled if not each.missing] or filled
    best = _best(rivals or headers)
    if len(rivals) > 1:
        answers = [
            Answer(
                each.grid.worksheet,
                examples(" ".join(filter(None, row)) for row in each.below),
                {"worksheet": each.grid.worksheet},
                assumed=each is best,
            )
            for each in rivals
        ]
        reading.ask("ambiguous_worksheet", "Which worksheet is meant?", answers)
    return best


def _best(headers: list[Header]) -> Header:
    if not headers:
        raise refusal("empty_file", "There is no header, and no row to import.")
    return max(headers, key=lambda header: header.merit)


def _best_row(grid: Grid, kind: FileKind, reading: Reading) -> list[Header]:
    """Return a list of just the grid's likeliest header, or an empty list if it has none."""
    top = islice(grid.rows(), limits.MAX_TITLE_ROWS + 4)
    rows = [[cells.tidy(text[:500]) for text in row[: limits.MAX_COLUMNS]] for row in top]
    found = list(_candidates(grid, rows, kind, reading))
    if not found and any(map(any, rows)) and not reading.choices.header_row:
        found = [_header(grid, 0, [""] * max(map(len, rows)), rows, kind, reading)]
    return found and [_best(found)]


def _candidates(grid: Grid, rows: list[list[str]], kind: FileKind, reading: Reading) -> Iterator[Header]:
    above: list[int] = []
    for number, texts in enumerate(rows[: limits.MAX_TITLE_ROWS + 1], start=1):
        if any(texts) and reading.choices.header_row in (None, number):
            header = _header(grid, number, texts, rows[number:], kind, reading)
            # A row below a row as wide as itself is probably data, even if a cell says something like
            # "Member".
            is_in_table = max(above, default=0) >= max(header.width, 2) or len(above) > _USUAL_TITLE_ROWS
            is_data = any(map(cells.has_email, texts)) or (is_in_table and not header.fields(Fit.CLEAR))
            is_title = header.width == 1 and not header.fields() and any(row[1:2] for row in header.below)
            if (
                not (is_data or is_title)
                or header.is_remembered
                or reading.choices.header_row
                or _is_plain(header)
            ):
                yield header
            above.append(header.width)


def _is_plain(header: Header) -> bool:
    """Return whether every cell of a row is a known heading, and no needed field is missing."""
    return not header.missing and len(header.fields()) == header.width > 1


def _header(
    grid: Grid, number: int, texts: list[str], below: list[list[str]], kind: FileKind, reading: Reading
) -> Header:
    meanings = [meaning(text, kind.fields) for text in texts]
    by_seat = [seat_meaning(text) for text in texts if "table" in kind.fields]
    counts = Counter(each.field for each in by_seat if each.fit > Fit.WEAK)
    seats = counts["name"]
    is_wide = seats >= TABLE_SIZE and (counts["points"] in (seats, 2 * seats) or counts["tricks"] == seats)
    meanings = by_seat if is_wide else meanings
    missing = kind.missing(
        {each.field for each in meanings if each.fit > Fit.WEAK} | set(["table"] * is_wide)
    )
    signature = digest(kind.fields[0], "\n".join(texts).rstrip("\n")) if number else ""
    is_remembered = signature in reading.choices.remembered
    return Header(grid, number, texts, meanings, missing, signature, is_remembered, [*filter(any, below)][:3])
