"""Reads results: rounds, totals, byes and penalties, which one file may mix. Knows nothing of the rules."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.sheets import cells
from tournaments.sheets.headings import RESULTS
from tournaments.sheets.names import name_key
from tournaments.sheets.problems import Problem
from tournaments.sheets.tables import Person, Row, Sheet, read_sheet

_PLACE_COLUMNS = ("sitting", "table", "match", "round")
_SCORE_COLUMNS = ("target", "bid", "tricks", "points")


class MatchPlace(NamedTuple):
    sitting: int
    table: int
    match: int

    def __str__(self) -> str:
        return f"sitting {self.sitting}, table {self.table}" + (f", match {self.match}" * (self.match > 1))


@dataclass(frozen=True)
class ScoreLine:
    """One player's round, or with no `round`, their total for the match."""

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


@dataclass
class Results:
    headings: dict[str, str]
    warnings: list[Problem]
    scores: list[ScoreLine] = field(default_factory=list)
    byes: list[ByeLine] = field(default_factory=list)
    penalties: list[PenaltyLine] = field(default_factory=list)
    """A row with nothing but a penalty of 0 names an entrant who did not play."""


def read_results(data: bytes, *, worksheet: str | None = None) -> Results:
    sheet = read_sheet(data, RESULTS, _missing_columns, worksheet)
    if "sitting" not in sheet.headings:
        _read_round_as_sitting(sheet)
    results = Results(sheet.headings, sheet.warnings)
    above: dict[str, str] = {}
    for row in sheet.rows:
        if (person := row.person()) is None:
            continue
        penalty = row.optional("penalty", cells.points)
        if row.optional("bye", cells.flag) or row.texts.get("table", "").casefold() == "bye":
            _fill_down(row, above, ("sitting",))
            if row.has("tricks"):
                row.complain(
                    "bye", "invalid_value", "A player with a bye takes no tricks. Clear one of the two."
                )
            if sitting := row.required("sitting", cells.ordinal):
                results.byes.append(ByeLine(row.number, person, sitting))
        elif not row.has("penalty") or any(map(row.has, _SCORE_COLUMNS)):
            by_round = row.has("tricks") or row.has("round") or "points" not in sheet.headings
            _fill_down(row, above, _PLACE_COLUMNS if by_round else _PLACE_COLUMNS[:-1])
            results.scores.append(_score_line(row, person, by_round=by_round))
        elif penalty == 0:
            results.penalties.append(PenaltyLine(row.number, person, None, 0, ""))
        if penalty:
            sitting, reason = row.optional("sitting", cells.ordinal), row.optional("reason", cells.reason)
            results.penalties.append(PenaltyLine(row.number, person, sitting, penalty, reason or ""))
    sheet.raise_problems()
    return results


def _missing_columns(present: set[str]) -> list[str]:
    by_round = "tricks" in present
    wanted = {
        '"sitting"': "sitting" in present or ("round" in present and not by_round),
        '"table"': "table" in present,
        '"round"': "round" in present or not by_round,
        '"player"': bool(present & {"name", "first_name", "surname", "number"}),
        '"target"': bool(present & {"target", "bid"}) or not by_round,
        '"tricks" or "points"': by_round or "points" in present,
    }
    return [column for column, found in wanted.items() if not found]


def _read_round_as_sitting(sheet: Sheet) -> None:
    """On a sheet of totals, many clubs call a sitting a round."""
    sheet.headings["sitting"] = sheet.headings.pop("round")
    for row in sheet.rows:
        row.texts["sitting"] = row.texts.pop("round", "")


def _fill_down(row: Row, above: dict[str, str], columns: tuple[str, ...]) -> None:
    """Merged cells save as one value and then blanks. A new table ends the match and round above it."""
    for depth, column in enumerate(columns):
        if not row.has(column):
            row.texts[column] = above.get(column, "")
        elif row.texts[column] != above.get(column):
            above[column] = row.texts[column]
            for inner in _PLACE_COLUMNS[depth + 1 :]:
                above.pop(inner, None)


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
    """The column either marks the dealer's row or names the dealer on every row."""
    text = row.texts.get("dealer", "")
    if person.name and name_key(text) == name_key(person.name):
        return True
    return cells.is_flag(text) and cells.flag(text)
