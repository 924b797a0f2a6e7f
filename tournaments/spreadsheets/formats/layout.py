"""Works out a file's shape: its encoding, its grid, its header, and the field of each column."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from tournaments.clubs.names import Person
from tournaments.spreadsheets.formats import cells, columns, limits
from tournaments.spreadsheets.formats.code_pages import CODE_PAGES
from tournaments.spreadsheets.formats.contents import Candidate, Choosing
from tournaments.spreadsheets.formats.decoding import ENCODINGS, Decoded
from tournaments.spreadsheets.formats.grids import DELIMITER_NAMES, Delimited, Worksheet, open_file
from tournaments.spreadsheets.formats.header import PLAYERS_IN_A_WIDE_ROW, Header, HeaderFinder, Missing
from tournaments.spreadsheets.formats.headings import DOWNLOAD_START, NAME_FIELDS, Headings, Vocabulary
from tournaments.spreadsheets.formats.name_columns import choose_names
from tournaments.spreadsheets.formats.number_column import choose_number, is_form_export
from tournaments.spreadsheets.formats.problems import Problem, SheetError, refusal
from tournaments.spreadsheets.formats.reading import (
    Answer,
    Choices,
    Column,
    LeftOut,
    Question,
    Reading,
    ShownRow,
    examples,
)
from tournaments.spreadsheets.formats.stray_rows import is_ruled_line

_ROWS_SHOWN = 6
_ROWS_SAMPLED = 1500
_NOT_SAMPLED = "anonymous"  # What a form puts for the account of someone who was not signed in.


class Line(NamedTuple):
    number: int
    texts: list[str]
    follows_gap: bool


@dataclass
class Layout:
    vocabulary: Vocabulary
    header: Header
    lines: list[Line] = field(default_factory=list)
    seats: list[dict[str, int]] = field(default_factory=list)
    """For each player that a row holds, the column of each field."""
    run_on_cells: set[str] = field(default_factory=set)
    warnings: list[Problem] = field(default_factory=list)
    numbers_have_prefix: bool = False
    is_form: bool = False

    @property
    def is_wide(self) -> bool:
        return len(self.seats) > 1

    @property
    def is_download(self) -> bool:
        """One of our own, in which every row is about someone, whatever they are called."""
        return tuple(self.header.texts[: len(DOWNLOAD_START)]) == DOWNLOAD_START

    @property
    def hidden_rows(self) -> Collection[int]:
        return self.header.grid.hidden_rows if isinstance(self.header.grid, Worksheet) else ()

    def why_misshapen(self, line: Line) -> str | None:
        if not isinstance(self.header.grid, Delimited):
            return None
        if self.header.row and any(line.texts[len(self.header.texts) :]):
            delimiter = self.header.grid.delimiter
            return f"There are more cells than headings. Put quotes round any cell that holds {delimiter!r}."
        if self.run_on_cells and any(
            line.texts[index] in self.run_on_cells for index in self.seats[0].values()
        ):
            return 'A cell runs over several rows. Look for a " left open.'
        return None


def lay_out(
    data: bytes,
    headings: Headings,
    missing: Missing,
    worksheet: str | None,
    choices: Choices,
    known: Sequence[Person],
    size: limits.Size,
    reading: Reading,
) -> Layout:
    """Fills in `reading` as it goes."""
    finder = HeaderFinder(Vocabulary(headings), missing, choices, reading)
    header, decoded = _open(data, size, worksheet, finder)
    layout = Layout(finder.vocabulary, header)
    _read_lines(layout, choices, reading)
    if not layout.lines and not header.missing:
        raise refusal("empty_file", "There are no rows under the header, so there is nothing to import.")
    try:
        _choose_columns(layout, choices, known, reading)
    finally:
        if decoded:
            _offer_encodings(layout, decoded, reading)
    fields = {column.field for column in reading.columns if column.field}
    if lacking := missing(fields | {"table"} if layout.is_wide else fields):
        cause = (
            f"The header has no column for {', nor for '.join(lacking)}. Add a heading, or choose `columns`."
        )
        raise refusal("missing_column", cause, header.row if header.known else None)
    return layout


def _open(
    data: bytes, size: limits.Size, worksheet: str | None, finder: HeaderFinder
) -> tuple[Header, Decoded | None]:
    choices, reading = finder.choices, finder.reading
    try:
        grids, decoded = open_file(data, size, choices.encoding)
    except SheetError as error:
        if error.problems[0].code == "unreadable_text":
            reading.encodings = [Answer(label, [], {"encoding": name}) for name, label in ENCODINGS.items()]
        raise
    header = finder.find(grids, worksheet)
    earlier = choices.remembered[header.signature].encoding if header.is_remembered else None
    # An earlier choice only settles a doubt, since the same form can be saved in another way.
    if decoded and decoded.rivals and earlier in (decoded.encoding, *decoded.rivals):
        grids, decoded = open_file(data, size, earlier)
        header = replace(finder.find(grids, worksheet), signature=header.signature, is_remembered=True)
    reading.encoding = decoded.encoding if decoded else None
    reading.header_row, reading.signature = header.row, header.signature
    reading.remembered = header.is_remembered
    if isinstance(header.grid, Worksheet):
        reading.worksheet = header.grid.title
    elif len(header.texts) > 1 or choices.delimiter:
        reading.delimiter = DELIMITER_NAMES[header.grid.delimiter]
    return header, decoded


def _read_lines(layout: Layout, choices: Choices, reading: Reading) -> None:
    header = layout.header
    delimiter = header.grid.delimiter if isinstance(header.grid, Delimited) else None
    heading_texts = [text.casefold() for text in header.texts if text]

    @cache
    def tidy(text: str) -> str:
        if delimiter and delimiter in text and re.search("[\r\n]", text):
            layout.run_on_cells.add(cells.tidy(text))
        return cells.tidy(text)

    def why_skipped(number: int, filled: list[str]) -> str | None:
        if number in choices.leave_out:
            return "You left it out."
        if number < header.row:
            return "It is above the headings."
        if number in choices.keep:
            return None
        if len(filled) == len(heading_texts) and [text.casefold() for text in filled] == heading_texts:
            return "It repeats the headings."
        return "It is a ruled line." if is_ruled_line(filled) else None

    last, cells_left = header.row, limits.MAX_CELLS
    for number, row in enumerate(header.grid.rows(), start=1):
        texts = list(map(tidy, row[: limits.MAX_COLUMNS])) if any(row) else []
        if number == header.row or not (filled := [text for text in texts if text]):
            continue
        if (cells_left := cells_left - max(len(texts), len(header.texts))) < 0:
            raise refusal(
                "too_many_rows", f"The sheet spans more than {limits.MAX_CELLS:,} cells. Split it up."
            )
        if number > header.row and len(reading.first_rows) < _ROWS_SHOWN:
            reading.first_rows.append(ShownRow(number, [text[:100] for text in texts]))
        if reason := why_skipped(number, filled):
            reading.left_out.append(LeftOut(number, " ".join(filled)[:100], reason))
        else:
            layout.lines.append(Line(number, texts, follows_gap=number > last + 1))
        last = max(number, last)
    width = len(header.texts)
    if delimiter is None or not header.row:
        width = max([width, *(len(line.texts) for line in layout.lines)])
    for line in layout.lines:
        line.texts.extend([""] * (width - len(line.texts)))
    padded = [*header.texts, *[""] * (width - len(header.texts))]
    reading.columns = [Column(get_column_letter(index), text) for index, text in enumerate(padded, start=1)]


def _choose_columns(layout: Layout, choices: Choices, known: Sequence[Person], reading: Reading) -> None:
    header, fields = layout.header, layout.vocabulary.fields
    if not reading.columns:
        return
    columns.apply_choices(reading.columns, choices.columns, fields)
    if header.is_remembered:
        _apply_earlier(choices.remembered[header.signature], reading)
    sample = [line.texts for line in layout.lines[:_ROWS_SAMPLED]]
    meanings = [*header.meanings, *[None] * (len(reading.columns) - len(header.meanings))]
    candidates = [
        Candidate(column, meaning, [_sampled(texts[index], layout) for texts in sample])
        for index, (column, meaning) in enumerate(zip(reading.columns, meanings, strict=True))
    ]
    choosing = Choosing(candidates, header.row, reading.questions, layout.warnings)
    layout.is_form = is_form_export(choosing)
    if header.is_wide:
        columns.choose_by_seat(choosing)
    elif layout.is_download and not choices.columns and not header.is_remembered:
        for each in candidates:
            each.column.field = each.meaning.field if each.meaning and each.meaning.listed else None
    else:
        has_headings = bool(header.known) or choices.header_row is not None
        has_headings |= any(each.is_headed for each in candidates)
        choose_names(choosing, names_repeat="table" in fields, has_headings=has_headings)
        layout.numbers_have_prefix = choose_number(choosing, known)
        columns.choose_others(choosing, fields)
    players = len(choosing.holding("name")) if "table" in fields else 1
    players = players if players >= PLAYERS_IN_A_WIDE_ROW else 1
    columns.check_once_each(reading.columns, or_times=players, header_row=header.row)
    places = {name: [candidates.index(each) for each in choosing.holding(name)] for name in fields}
    layout.seats = [
        {name: indexes[seat % len(indexes)] for name, indexes in places.items() if indexes}
        for seat in range(players)
    ]


def _apply_earlier(earlier: Choices, reading: Reading) -> None:
    """Today's choices come first."""
    taken = {column.field for column in reading.columns if column.field}
    taken |= set(NAME_FIELDS) if "name" in taken else {"name"} if taken & set(NAME_FIELDS) else set()
    still_open = {column.letter for column in reading.columns if not column.chosen}
    kept = {
        letter: name for letter, name in earlier.columns.items() if letter in still_open and name not in taken
    }
    columns.apply_choices(reading.columns, kept, reading.column_choices)


def _sampled(text: str, layout: Layout) -> str:
    return (
        ""
        if text == "-" or text.casefold() in ("n/a", _NOT_SAMPLED if layout.is_form else "")
        else text[:200]
    )


def _offer_encodings(layout: Layout, decoded: Decoded, reading: Reading) -> None:
    """Shows the names in each encoding, and asks where several are plausible and make a difference."""
    if decoded.text.isascii():
        return
    read = [index for index, each in enumerate(reading.columns) if each.field in (*NAME_FIELDS, "reason")]
    texts = (line.texts[index] for line in layout.lines for index in read or range(len(reading.columns)))
    accented = list(dict.fromkeys(text[:200] for text in texts if not text.isascii()))[:_ROWS_SAMPLED]
    saved = [text.encode(decoded.encoding, "replace") for text in accented]
    versions = {decoded.encoding: accented}
    for name in ENCODINGS if not decoded.encoding.startswith(("utf-16", "utf-32")) else ():
        with suppress(UnicodeDecodeError):
            if name != "utf-16" and name not in versions:
                versions[name] = [cells.printable(text.decode(name)) for text in saved]

    def answer(name: str, shown: list[int]) -> Answer:
        gives = examples(versions[name][index] for index in shown)
        return Answer(ENCODINGS.get(name, name), gives, {"encoding": name}, assumed=name == decoded.encoding)

    reading.encodings = [answer(name, list(range(len(accented)))) for name in versions]
    plausible: dict[tuple[str, ...], str] = {}
    for name in (decoded.encoding, *decoded.rivals):
        if name in CODE_PAGES and name in versions:
            plausible.setdefault(tuple(versions[name]), name)
    if len(plausible) > 1:
        differing = [
            index for index, spellings in enumerate(zip(*plausible, strict=True)) if len(set(spellings)) > 1
        ]
        answers = [answer(name, differing) for name in plausible.values()]
        reading.questions.append(Question("ambiguous_encoding", "Which spelling is right?", answers))
