"""Reads results: rounds, totals, byes and penalties, which one file may mix. Knows nothing of the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.clubs.names import Person, name_key
from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats import cells, limits
from tournaments.spreadsheets.formats.formulas import restore
from tournaments.spreadsheets.formats.header import FileKind
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, RESULTS
from tournaments.spreadsheets.formats.problems import Problem, sure_or_asking
from tournaments.spreadsheets.formats.reading import Choices, Reading
from tournaments.spreadsheets.formats.tables import Row, Sheet, read_sheet

_DOWNLOAD_START = "sitting,table,match,round,player,number,target,tricks,points,dealer"
_PLACE_COLUMNS = ("sitting", "table", "match", "round")
_SCORE_COLUMNS = ("target", "bid", "tricks", "points")
_BYE = re.compile(r"\(?(?:bye|s[ai]t(?:s|ting)? out)\)?", re.IGNORECASE)


class MatchPlace(NamedTuple):
    sitting: int
    table: int
    match: int

    def __str__(self) -> str:
        return f"sitting {self.sitting}, table {self.table}" + (f", match {self.match}" * (self.match > 1))


@dataclass(frozen=True)
class ScoreLine:
    """One player's score for a round or, if `round` is None, their total for the match."""

    row: int
    person: Person
    place: MatchPlace
    round: int | None = None
    target: int | None = None
    bid: int | None = None
    meez: bool = False
    tricks: int | None = None
    points: int | None = None
    rounds: int | None = None
    dealer: bool = False
    contract: str | None = None


@dataclass(frozen=True)
class ByeLine:
    row: int
    person: Person
    sitting: int


@dataclass(frozen=True)
class PenaltyLine:
    row: int
    person: Person
    sitting: int | None
    points: int
    reason: str
    cancelled_points: int = 0
    cancel_reason: str = ""


@dataclass
class Results:
    headings: dict[str, str]
    warnings: list[Problem]
    reading: Reading
    is_download: bool
    scores: list[ScoreLine] = field(default_factory=list)
    byes: list[ByeLine] = field(default_factory=list)
    penalties: list[PenaltyLine] = field(default_factory=list)
    """A row with nothing but a penalty of 0 names an entrant who did not play."""
    withdrawn: dict[Person, int] = field(default_factory=dict)
    """For each person marked as withdrawn, the first row that marks them."""
    finals: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each sitting whose table 1 is a final, the first row that says so and what the final decides."""


def read_results(
    data: bytes, *, worksheet: str | None = None, choices: Choices | None = None, known: Sequence[Person] = ()
) -> Results:
    """Read a results file, or raise `SheetError` with every problem and open question.

    `known` is the club's people.
    """
    kind = FileKind(RESULTS, _missing_columns, limits.RESULTS_SIZE, downloads=(_DOWNLOAD_START,))
    sheet = read_sheet(data, kind, worksheet, choices, known)
    with sure_or_asking(sheet.reading):
        if not {"sitting", "round"} <= sheet.headings.keys():
            _read_as_totals(sheet)
        sheet.settle_rows()
        results = Results(sheet.headings, sheet.warnings, sheet.reading, sheet.is_download)
        reader = _Reader(sheet, results)
        for row in [] if sheet.reading.questions else sheet.rows:
            reader.read(row)
        if any(line.points or line.cancelled_points for line in results.penalties):
            _note_authors(sheet)
        sheet.raise_problems()
    return results


def _note_authors(sheet: Sheet) -> None:
    """Tell the sender that `recorded_by` is ignored. Anyone can type a name, so it proves nothing."""
    for column in sheet.reading.columns:
        if column.heading == "recorded_by" and not column.field:
            column.note = "A penalty that this file adds is recorded as imported by you, today."


def _missing_columns(present: set[str]) -> list[str]:
    # Tricks that come with points but no round are a match's total of tricks, which is not used.
    has_rounds = "round" in present and bool(present & {"sitting", "target", "bid"})
    by_round = "tricks" in present and (has_rounds or "points" not in present)
    by_round = by_round and bool(present & {"points", "target", "bid", "round"})
    wanted = {
        "sitting": "sitting" in present or ("round" in present and not by_round),
        "table": "table" in present,
        "round": "round" in present or not by_round,
        "name": bool(present & {*NAME_FIELDS, "number", "reference"}),
        "target": bool(present & {"target", "bid"}) or not by_round,
        "tricks" if present & {"target", "bid"} else "points": by_round or "points" in present,
    }
    return [column for column, found in wanted.items() if not found]


def _read_as_totals(sheet: Sheet) -> None:
    """On a sheet of totals, read "round" as the sitting, and ignore the per-round columns."""
    renamed = {"round": "sitting", "tricks": None, "target": None, "bid": None}
    for old in renamed.keys() & sheet.headings.keys():
        new = renamed[old]
        for row in sheet.rows:
            text = row.texts.pop(old, "")
            row.texts |= {new: text} if new else {}
        for column in sheet.reading.columns:
            if column.field == old:
                column.field = new
                column.note = "On a sheet of totals, " + (
                    "a round is a sitting." if new else "only points count."
                )


@dataclass
class _Reader:
    sheet: Sheet
    results: Results
    above: dict[str, str] = field(default_factory=dict)
    written: int = 0
    """How many rows of the current table gave its number."""
    repeated: int = 0
    """How many rows of the current table left its number to be copied from above."""
    has_dittos: bool = False
    tables_in_sitting: Counter[str] = field(default_factory=Counter)
    last_row: int = 0

    def read(self, row: Row) -> None:
        if "table" not in self.results.headings:
            self._number_table(row)
        elif not any(text for column, text in row.texts.items() if column not in _PLACE_COLUMNS):
            self._fill_down(row, _PLACE_COLUMNS)  # This row only heads those below it, as "Table 2" does.
            self.sheet.leave_out(row.number, " ".join(row.line).strip(), "It names nobody.")
            return
        if (person := row.person()) is None:
            return
        if row.has("withdrawn") and cells.is_ticked(row.texts["withdrawn"]):
            self.results.withdrawn.setdefault(person, row.number)
        penalty = row.optional("penalty", cells.points)
        is_only_penalty = row.has("penalty") and not any(map(row.has, _SCORE_COLUMNS))
        if self._is_marked_bye(row) or (not is_only_penalty and self._is_unmarked_bye(row, person)):
            self._add_bye(row, person)
        elif not is_only_penalty:
            by_round = row.has("tricks") or row.has("round") or "points" not in self.results.headings
            self._fill_down(row, _PLACE_COLUMNS if by_round else _PLACE_COLUMNS[:-1])
            self.results.scores.append(line := _score_line(row, person, by_round=by_round))
            self._note_final(row, line.place)
        if penalty or (is_only_penalty and penalty == 0):
            self._add_penalty(row, person, penalty or 0)

    def _note_final(self, row: Row, place: MatchPlace) -> None:
        if not (decides := row.optional("decides", cells.decides)):
            return
        first, said = self.results.finals.setdefault(place.sitting, (row.number, decides))
        if place.table != 1:
            row.complain("decides", "invalid_value", "A final is table 1. Renumber it, or clear this cell.")
        elif said != decides:
            row.complain("decides", "invalid_value", f"Row {first} says that this final decides the {said}.")

    def _add_penalty(self, row: Row, person: Person, points: int) -> None:
        def reason(column: str) -> str:
            # Our own download keeps even a reason such as "None".
            as_saved = restore(row.texts.get(column, "")) if self.sheet.is_download else ""
            return row.optional(column, cells.reason) or as_saved

        sitting, cancelled = (
            row.optional("sitting", cells.ordinal),
            row.optional("cancelled_penalty", cells.points),
        )
        self.results.penalties.append(
            PenaltyLine(
                row.number, person, sitting, points, reason("reason"), cancelled or 0, reason("cancel_reason")
            )
        )

    def _number_table(self, row: Row) -> None:
        """Number the tables in order, for a file that has a whole table in each row and no table column."""
        self._fill_down(row, ("sitting",))
        if row.number != self.last_row and row.texts.get("round", "1") == "1":
            self.tables_in_sitting[row.texts["sitting"]] += 1
        row.texts["table"], self.last_row = str(self.tables_in_sitting[row.texts["sitting"]]), row.number

    def _is_marked_bye(self, row: Row) -> bool:
        marked = [
            column for column in ("table", "points", "tricks") if _BYE.fullmatch(row.texts.get(column, ""))
        ]
        row.texts |= dict.fromkeys(marked, "")
        return bool(marked or row.optional("bye", cells.flag))

    def _is_unmarked_bye(self, row: Row, person: Person) -> bool:
        """Return whether a row with no table and no score is a bye, and warn of what was assumed.

        It is not a bye if its table number seems only to be left out, as under a merged cell.
        """
        if row.has("table") or row.has("tricks") or row.has("target"):
            return False
        if not self._stands_apart(row):
            return False
        if row.has("points") and not re.fullmatch(r"[+-]?0+(?:[.,]0*)?", row.texts["points"]):
            cause = f"{person} has a score but no table, and is put at the table above."
            self.sheet.warnings.append(Problem("table_assumed", cause, row.number))
            return False
        cause = f"{person} has no table and no score, which is read as a bye."
        self.sheet.warnings.append(Problem("bye_assumed", cause, row.number))
        return True

    def _stands_apart(self, row: Row) -> bool:
        """Return whether a row with no table number seems not to belong to the table above it."""
        is_new_sitting = row.has("sitting") and row.texts["sitting"] != self.above.get("sitting")
        seated = 0 if is_new_sitting else self.written + self.repeated
        if row.texts.get("table"):  # The cell has a placeholder such as a dash.
            return not seated or self.written > 1 or (seated >= TABLE_SIZE and not self.has_dittos)
        return seated >= TABLE_SIZE and not self.repeated

    def _add_bye(self, row: Row, person: Person) -> None:
        self._fill_down(row, ("sitting",))
        if row.has("tricks"):
            row.complain("bye", "invalid_value", "A player with a bye takes no tricks. Clear one of the two.")
        if sitting := row.required("sitting", cells.ordinal):
            self.results.byes.append(ByeLine(row.number, person, sitting))

    def _fill_down(self, row: Row, columns: tuple[str, ...]) -> None:
        """Fill a row's blank `columns` from above, since a merged cell is saved as a value and blanks.

        A new value in one column stops the later ones being filled: a new table ends the match and round
        above.
        """
        above = self.above
        for depth, column in enumerate(columns):
            is_given = row.has(column)
            if is_given and row.texts[column] != above.get(column):
                above[column] = row.texts[column]
                for inner in _PLACE_COLUMNS[depth + 1 :]:
                    above.pop(inner, None)
                if column in ("sitting", "table"):
                    self.written = self.repeated = 0
                    self.has_dittos = False
            if column == "table":
                self.written, self.repeated = self.written + is_given, self.repeated + (not is_given)
                self.has_dittos |= not is_given and bool(row.texts.get(column))
            if not is_given:
                row.texts[column] = above.get(column, "")


def _score_line(row: Row, person: Person, *, by_round: bool) -> ScoreLine:
    sitting, table = row.required("sitting", cells.ordinal), row.required("table", cells.ordinal)
    place = MatchPlace(sitting or 0, table or 0, row.optional("match", cells.ordinal) or 1)
    if not by_round:
        points, rounds = row.required("points", cells.points), row.optional("rounds", cells.ordinal)
        return ScoreLine(row.number, person, place, points=points, rounds=rounds)
    read_target = row.optional if row.has("bid") else row.required
    return ScoreLine(
        row.number,
        person,
        place,
        round=row.required("round", cells.ordinal),
        target=read_target("target", cells.tricks),
        bid=row.optional("bid", cells.tricks),
        meez=bool(row.optional("meez", cells.flag)),
        tricks=row.required("tricks", cells.tricks),
        points=row.optional("points", cells.points),
        dealer=_is_dealer(row, person),
        contract=row.optional("contract", cells.contract),
    )


def _is_dealer(row: Row, person: Person) -> bool:
    """Return whether this row's player dealt. The column may tick the dealer's row, or name the dealer."""
    if not (text := row.texts.get("dealer")):
        return False
    return name_key(text) == name_key(person.name) or text.casefold() in cells.TICKS
