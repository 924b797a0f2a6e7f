"""Reads a roster, which has a row for each person. It asks about any row that may not belong."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from tournaments.clubs.names import Person, name_key
from tournaments.spreadsheets.formats import cells, limits
from tournaments.spreadsheets.formats.columns import STATUS_FIELDS, is_form_export
from tournaments.spreadsheets.formats.evidence import Evidence
from tournaments.spreadsheets.formats.header import FileKind
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, ROSTER, Fit
from tournaments.spreadsheets.formats.problems import Problem, refusal, sure_or_asking
from tournaments.spreadsheets.formats.reading import Choices, Reading
from tournaments.spreadsheets.formats.tables import Row, Sheet, read_sheet

_KIND = FileKind(
    ROSTER,
    lambda present: [] if present & set(NAME_FIELDS) else ["name"],
    limits.USUAL_SIZE,
    downloads=("number,name,email,reference", "name,number,email,url,expires_at"),
)
_ABSENT = re.compile(
    r"(?:not|no longer) (?:attending|going|coming|playing)|declined?|cancell?ed(?: by .*)?"
    r"|(?:fully )?refunded|withdrawn|void(?:ed)?|deleted|rejected"
    r"|(?:sorry,? )?(?:i )?(?:can['’]?t|cannot|won['’]t) (?:come|make|attend|be)\b.*",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r"attending|going|coming|playing|checked in|confirmed|accepted|approved|registered|enrolled"
    r"|active|current|paid|completed?|member|student|learner|attendee|participant",
    re.IGNORECASE,
)
_MAY_BE_ABSENT = re.compile(
    r"(?:drop(?:ped)?|inactive|lapsed|left|resigned|suspended|expired|deceased"
    r"|withdr[ae]w|wait\w* ?list\w*)\b.*",
    re.IGNORECASE,
)
_STATUS_WORDS = re.compile(r"[^\W\d_]{2,}(?:[ -][^\W\d_]{2,}){0,2}")
_NOT_ONE_PERSON = re.compile(
    r" (?:&|\+|and) |^(?=.*(?:test|demo|preview))(?=.*\b(?:student|user|account)\b)", re.IGNORECASE
)
_MOST_STATUSES = 8
_MOST_WORDS_IN_A_NAME = 7


class RosterLine(NamedTuple):
    row: int
    person: Person


@dataclass(frozen=True)
class Roster:
    lines: list[RosterLine]
    headings: dict[str, str]
    warnings: list[Problem]
    reading: Reading


def read_roster(
    data: bytes, *, worksheet: str | None = None, choices: Choices | None = None, known: Sequence[Person] = ()
) -> Roster:
    """Read a roster, or raise `SheetError` with every problem and open question.

    `known` is the club's people.
    """
    sheet = read_sheet(data, _KIND, worksheet, choices, known)
    with sure_or_asking(sheet.reading):
        _drop_spare_numbers(sheet)
        everyone = sheet.rows
        for index, column in enumerate(sheet.columns):
            if column.column.field in STATUS_FIELDS or not (column.column.field or column.column.chosen):
                _follow_status(sheet, column, index)
        _doubt_changes_of_mind(sheet, everyone)
        if not sheet.is_download:
            _doubt_odd_rows(sheet)
        sheet.settle_rows()
        lines = _read_people(sheet)
        sheet.raise_problems()
        if not lines and not sheet.reading.questions:
            raise refusal("empty_file", "Every row is left out, so there is nothing to import.")
    return Roster(lines, sheet.headings, sheet.warnings, sheet.reading)


def _drop_spare_numbers(sheet: Sheet) -> None:
    """Leave out a sign-up sheet's unused rows, which have a running number but no name."""
    numbers = [row.texts.get("number") for row in sheet.rows]
    if numbers == [str(count) for count in range(1, len(numbers) + 1)] and any(
        row.name for row in sheet.rows
    ):
        reason = "It is numbered, but has no name."
        sheet.rows = [
            row
            for row in sheet.rows
            if row.name or row.has("email") or not sheet.leave_out(row.number, row.texts["number"], reason)
        ]


def _follow_status(sheet: Sheet, evidence: Evidence, index: int) -> None:
    """Leave out the rows that this column clearly marks as not coming, and ask about unclear values."""
    column, by_status = evidence.column, defaultdict(list)
    for row in sheet.rows:
        by_status[row.line[index].casefold()].append(row)
    if not column.field and len(by_status) > _MOST_STATUSES:
        return
    is_plain = column.chosen or evidence.meaning.fit is Fit.CLEAR
    exceptions = set() if column.field or sheet.is_download else _exceptions(evidence)
    absent: set[int] = set()
    for status, rows in by_status.items():
        word = {"0": "no", "1": "yes"}.get(status, status)
        says_in, says_out = cells.says_yes(word), cells.says_no(word)
        if column.field == "cancelled":
            says_in, says_out = says_out or cells.means_nothing(word), says_in
        shown = cells.quoted(rows[0].line[index]) if status else "nothing"
        said = f"{cells.quoted(column.heading)} says {shown}."
        if column.field and (_ABSENT.fullmatch(word) or (says_out and is_plain)):
            absent |= {row.number for row in rows if sheet.leave_out(row.number, row.name, said)}
            continue
        is_unknown = column.field and len(by_status) > 1 and not says_in and not _PRESENT.fullmatch(word)
        if is_unknown or status in exceptions or _ABSENT.fullmatch(word) or _MAY_BE_ABSENT.fullmatch(word):
            sheet.doubt("may_not_come", f"{said} Do they belong?", rows, subject=said)
        if len(sheet.reading.questions) > _MOST_STATUSES:
            break
    sheet.rows = [row for row in sheet.rows if row.number not in absent]


def _exceptions(column: Evidence) -> set[str]:
    """Return the rare values of a column in which most rows agree.

    Such a column may be a status in a language that we do not know.
    """
    counts = Counter(text.casefold() for text in column.filled)
    if column.meaning.field or not 1 < len(counts) <= 3 or not all(map(_STATUS_WORDS.fullmatch, counts)):
        return set()
    [(usual, count)] = counts.most_common(1)
    if cells.says_yes(usual):
        return set(filter(cells.says_no, counts))
    return set(counts) - {usual} if 3 * count >= 2 * len(column.texts) and not cells.says_no(usual) else set()


def _doubt_changes_of_mind(sheet: Sheet, everyone: list[Row]) -> None:
    gone = {each.row for each in sheet.reading.left_out} - sheet.reading.choices.leave_out
    last_absent = {name_key(row.name): row.number for row in everyone if row.number in gone}
    earlier = [row for row in sheet.rows if last_absent.get(name_key(row.name), 0) > row.number]
    sheet.doubt("may_not_come", "A later row with the same name says that they are not coming.", earlier)


def _doubt_odd_rows(sheet: Sheet) -> None:
    """Ask about rows that lack what all the rest have, since they may be labels or test accounts."""
    fields = sheet.headings.keys()
    traits: dict[str, Callable[[Row], object]] = {
        "has an e-mail address": lambda row: "@" in row.texts.get("email", ""),
        "has a reference": lambda row: row.has("reference"),
    }
    lone_traits: dict[str, Callable[[Row], object]] = {
        "has two or more words in the name": lambda row: " " in row.name,
        "has a name with no figures": lambda row: not re.search(r"[\d:]", row.name),
        "has a name that ends in a capitalised word": lambda row: not _is_phrase(row.name),
        "has a shorter name": lambda row: row.name.count(" ") < _MOST_WORDS_IN_A_NAME,
    }
    if len(sheet.columns) > 1 and not fields & {"email", "reference"}:
        lone_traits["has more than a name"] = lambda row: sum(map(bool, row.line)) > 1
    for words, has_trait in (traits | lone_traits).items():
        odd = [row for row in _lacking(sheet.rows, has_trait) if row.name]
        if words in lone_traits:  # An odd name is still someone's if it comes with a way to identify them.
            odd = [row for row in odd if 2 * len(odd) < len(sheet.rows) and not _is_identified(row)]
        sheet.doubt("may_be_label", f"Every other row {words}. Is each of these a person who belongs?", odd)
    full_names = [" " in row.name for row in sheet.rows if _is_identified(row)]
    if full_names and all(full_names):
        bare = [row for row in sheet.rows if row.name and " " not in row.name]
        sheet.doubt("may_be_label", "These rows have one word and no details. Is each a person?", bare)
    shared = [row for row in sheet.rows if _NOT_ONE_PERSON.search(row.name[: limits.MAX_NAME_LENGTH])]
    sheet.doubt("may_be_label", "These look like couples or test accounts. Is each one person?", shared)
    garbled = [row for row in sheet.rows if _is_garbled(row.name)]
    sheet.doubt("garbled_name", "An earlier save seems to have garbled a name. Store it as it is?", garbled)


def _is_phrase(text: str) -> bool:
    return text[:1].isupper() and text.rpartition(" ")[2].islower()


def _is_identified(row: Row) -> bool:
    return any(map(row.has, ("email", "reference", "number")))


def _lacking(rows: list[Row], has_trait: Callable[[Row], object]) -> list[Row]:
    """Return the rows that lack a trait, if they are few or are all at the top and bottom of the list."""
    having = [index for index, row in enumerate(rows) if has_trait(row)]
    count = len(rows) - len(having)
    if len(having) < 2:
        return []
    is_odd = count <= max(1, len(rows) // 10) or having[-1] - having[0] == len(having) - 1
    return [row for row in rows if not has_trait(row)] if is_odd else []


def _is_garbled(name: str) -> bool:
    """Return whether UTF-8 was once read as Windows text, or letters were saved as question marks."""
    with suppress(UnicodeError):
        if name.encode("cp1252").decode() != name:
            return True
    return "?" in name


def _read_people(sheet: Sheet) -> list[RosterLine]:
    """Return each row's person, leaving out repeated sign-ups."""
    lines, is_form = [], is_form_export(sheet.reading)
    first_rows: dict[object, int] = {}
    for row in sheet.rows:
        if row.texts.get("email", "").casefold() == "anonymous":
            row.texts["email"] = ""
        if not row.has("email") and (both := re.fullmatch(r"(.+) <(\S+@\S+)>", row.texts.get("name", ""))):
            row.texts["name"], row.texts["email"] = both.groups()
        if (person := row.person()) is None:
            continue
        key = replace(person, name=name_key(person.name), email=person.email.casefold())
        first = first_rows.setdefault(key, row.number)
        is_repeat = first != row.number and (is_form or key != Person(key.name))
        if is_repeat and sheet.leave_out(row.number, str(person), f"It repeats row {first}."):
            continue
        for column, value in (("number", person.number), ("reference", person.reference.casefold())):
            if value and (earlier := first_rows.setdefault((column, value), row.number)) != row.number:
                row.complain(
                    column, f"duplicate_{column}", f"Row {earlier} has this {column} too. Change one."
                )
        lines.append(RosterLine(row.number, person))
    return lines
