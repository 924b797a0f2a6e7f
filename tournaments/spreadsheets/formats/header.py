"""Finds the grid that holds the table, and the row that heads it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from tournaments.spreadsheets.formats import cells, limits
from tournaments.spreadsheets.formats.grids import DELIMITER_NAMES, Delimited, Grid, Worksheet
from tournaments.spreadsheets.formats.headings import Fit, Meaning, Vocabulary, heading_key
from tournaments.spreadsheets.formats.problems import SheetError, refusal
from tournaments.spreadsheets.formats.reading import Answer, Choices, Question, Reading, examples

Missing = Callable[[set[str]], list[str]]
"""Names the columns that a header with the given fields still lacks."""

PLAYERS_IN_A_WIDE_ROW = 3


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    texts: list[str]
    meanings: list[Meaning | None]
    is_wide: bool
    """Each row holds a whole table, with a group of columns for each player."""
    missing: list[str]
    signature: str
    is_remembered: bool
    below: list[list[str]]

    @property
    def known(self) -> list[Meaning]:
        pairs = zip(self.meanings, self.texts, strict=True)
        return [each for each, text in pairs if each and each.fit > Fit.WEAK and text.casefold() != "no"]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.texts))

    @property
    def merit(self) -> tuple[int, ...]:
        """A lone "Members" or "Players" is a title, if a heading as good comes below it."""
        could_be_title = self.filled == 1 and heading_key("".join(self.texts)).endswith("s")
        return (
            self.is_remembered,
            -len(self.missing),
            self.filled > 1,
            len({each.field for each in self.known if each.fit is Fit.CLEAR}),
            len({each.field for each in self.known}),
            not could_be_title if self.known else self.filled,
        )


@dataclass
class HeaderFinder:
    vocabulary: Vocabulary
    missing: Missing
    choices: Choices
    reading: Reading

    def find(self, grids: list[Grid], worksheet: str | None) -> Header:
        """The likeliest header, though it may lack columns."""
        self.reading.worksheets = [grid.title for grid in grids if isinstance(grid, Worksheet)]
        headers, failures = [], []
        for grid in self._allowed(grids, worksheet):
            try:
                found = max(self._candidates(grid), key=lambda header: header.merit, default=None)
            except SheetError as error:  # Under the wrong delimiter, a sound file can look unsound.
                failures.append(error)
            else:
                headers += [found] if found else []
        best = max(headers, key=lambda header: (header.merit, bool(header.below)), default=None)
        if failures and (best is None or (best.missing and best.filled < 2)):
            raise failures[0]
        if best is None:
            raise refusal("empty_file", "There is no header, and no row to import.")
        if isinstance(best.grid, Worksheet):
            return (
                self._among_worksheets([each for each in headers if each.below and not each.missing]) or best
            )
        if len(best.texts) == 1:
            # A lone column has no delimiter, and "Smith, Ann" in it is one name.
            return next(header for header in reversed(headers) if header.merit == best.merit)
        return best

    def _allowed(self, grids: list[Grid], worksheet: str | None) -> list[Grid]:
        titles = self.reading.worksheets
        if not titles:
            wanted = self.choices.delimiter
            texts = [grid for grid in grids if isinstance(grid, Delimited)]
            return [grid for grid in texts if wanted in (None, DELIMITER_NAMES[grid.delimiter])]
        if not worksheet:
            return grids
        named = zip(grids, titles, strict=True)
        chosen = [grid for grid, title in named if title.strip().casefold() == worksheet.strip().casefold()]
        if not chosen:
            cause = f"There is no such worksheet. Choose from: {', '.join(titles)}."
            raise refusal("unknown_worksheet", cause)
        return chosen

    def _candidates(self, grid: Grid) -> Iterator[Header]:
        top = islice(grid.rows(), limits.MAX_TITLE_ROWS + 4)
        rows = [[cells.tidy(text[:500]) for text in row[: limits.MAX_COLUMNS]] for row in top]
        if self.choices.header_row == 0:
            yield self._header(grid, 0, [""] * max(map(len, rows), default=0), rows)
            return
        widest_above = 0
        for number, texts in enumerate(rows[: limits.MAX_TITLE_ROWS + 1], start=1):
            if any(texts) and self.choices.header_row in (None, number):
                header = self._header(grid, number, texts, rows[number:])
                # Under headings that we do not know, a cell that says "Member" is not a heading.
                is_data = widest_above >= max(header.filled, 2) and (
                    all(each.fit < Fit.CLEAR for each in header.known) or any(map(cells.is_email, texts))
                )
                if not is_data or header.is_remembered:
                    yield header
                widest_above = max(widest_above, header.filled)

    def _header(self, grid: Grid, number: int, texts: list[str], below: list[list[str]]) -> Header:
        meanings = [self.vocabulary.meaning(text) for text in texts]
        by_seat = (
            [self.vocabulary.seat_meaning(text) for text in texts]
            if "table" in self.vocabulary.fields
            else []
        )
        counts = Counter(each.field for each in by_seat if each and each.fit > Fit.WEAK)
        is_wide = counts["name"] >= PLAYERS_IN_A_WIDE_ROW and counts["name"] in (
            counts["points"],
            counts["tricks"],
        )
        meanings = by_seat if is_wide else meanings
        fields = {each.field for each in meanings if each and each.fit > Fit.WEAK}
        missing = self.missing(fields | {"table"} if is_wide else fields)
        headings = "\n".join(texts).casefold().rstrip("\n")
        signature = hashlib.sha256(json.dumps([self.vocabulary.fields[0], headings]).encode()).hexdigest()
        is_remembered = bool(number) and signature in self.choices.remembered
        below = list(islice(filter(any, below), 3))
        return Header(grid, number, texts, meanings, is_wide, missing, signature, is_remembered, below)

    def _among_worksheets(self, rivals: list[Header]) -> Header | None:
        if len(rivals) < 2:
            return next(iter(rivals), None)
        plain = [each for each in rivals if not self.missing({one.field for one in each.known if one.listed})]
        assumed = plain[0] if len(plain) == 1 else None
        answers = [
            Answer(
                each.grid.title,
                examples(" ".join(filter(None, row)) for row in each.below),
                {"worksheet": each.grid.title},
                assumed=each is assumed,
            )
            for each in rivals
            if isinstance(each.grid, Worksheet)
        ]
        self.reading.questions.append(Question("ambiguous_worksheet", "Which worksheet is meant?", answers))
        if assumed is None:
            titles = ", ".join(answer.label for answer in answers)
            cause = f"Several worksheets could be meant: {titles}. Name one with `worksheet`."
            raise refusal("ambiguous_worksheet", cause)
        return assumed
