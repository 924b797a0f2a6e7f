"""Decides which field each column holds.

The sender's choice comes first. Otherwise the column's heading and its cells must agree, or the sender is
asked.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from tournaments.clubs.names import Person, name_key, words_of
from tournaments.seating.field import TABLE_SIZE
from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.evidence import Columns, Evidence, names_from
from tournaments.spreadsheets.formats.header import FileKind, Header
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit
from tournaments.spreadsheets.formats.names import choose_names
from tournaments.spreadsheets.formats.problems import refusal
from tournaments.spreadsheets.formats.reading import IGNORE, Reading

STATUS_FIELDS = ("attending", "cancelled")
_LETTERED = re.compile(r"([^\W\d_]{1,5})[ ./-]?(\d{1,6})")
_FORM_HEADING = re.compile(
    r"timestamp|(?:start|completion)time|.*submi(?:tted|ssion|tdate).*"
    r"|(?:order|booking|entry|ticket)(?:number|no|id|date|type|createddate)?"
)
_LONGEST_USUAL_NUMBER = 9999


def is_form_export(reading: Reading) -> bool:
    return any(_FORM_HEADING.fullmatch("".join(words_of(each.heading))) for each in reading.columns)


def without_prefix(text: str) -> str:
    """Return the digits of a club number such as M001."""
    return found[2] if (found := _LETTERED.fullmatch(text)) else text


def choose_columns(
    columns: Columns, header: Header, kind: FileKind, known: Sequence[Person], *, is_download: bool
) -> list[dict[str, int]]:
    """Return a map from field to column index for each player in a row.

    A row usually has one player, but may hold a whole table. `known` is the club's people.
    """
    is_results = "table" in kind.fields
    _apply_choices(columns.reading)
    seats = len(columns.holding("name") + columns.headed("name"))
    is_wide = is_results and seats >= TABLE_SIZE
    if is_wide and len(scores := columns.headed("points")) == 2 * seats:
        scores.sort(key=lambda each: each.meaning.seat)
        options = [[(each, "points") for each in scores[start::2]] for start in (0, 1)]
        columns.ask('Which columns are "points"?', options)
        return []
    if is_download or (is_wide and not header.missing and len(columns.headed("points")) != 1):
        taken = set() if is_wide else {each.column.field for each in columns.all}
        plain = [each for each in columns.unread if each.meaning.fit is Fit.CLEAR or each.meaning.seat]
        plain += columns.headed("name")
        columns.take(
            [(each, each.meaning.field) for each in plain if each.meaning.field in {*kind.fields} - taken]
        )
    else:
        choose_names(columns, names_repeat=is_results)
        _choose_identifiers(columns, known, is_results=is_results)
        if is_results:
            _choose_results(columns, kind.fields)
        else:
            _choose_addresses_and_statuses(columns)
    players = len(columns.holding("name"))
    players = players if is_results and players >= TABLE_SIZE else 1
    _check_complete(columns, header, kind, players)
    by_seat = sorted(columns.all, key=lambda each: each.meaning.seat)
    places = {
        field: [columns.all.index(each) for each in by_seat if each.column.field == field]
        for field in kind.fields
    }
    return [{field: at[seat % len(at)] for field, at in places.items() if at} for seat in range(players)]


def _apply_choices(reading: Reading) -> None:
    """Apply the columns chosen for this import, and then the club's remembered choices for the rest."""
    _apply(reading.choices.columns, reading)
    taken = {column.field for column in reading.columns if column.field}
    taken |= set(NAME_FIELDS) if "name" in taken else {"name"} if taken & set(NAME_FIELDS) else set()
    still_open = {column.letter for column in reading.columns if not column.chosen}
    earlier = reading.earlier.columns.items()
    _apply(
        {letter: field for letter, field in earlier if letter in still_open and field not in taken}, reading
    )


def _apply(chosen: Mapping[str, str], reading: Reading) -> None:
    columns, fields = reading.columns, [*reading.column_choices, IGNORE]
    for name, field in chosen.items():
        named = [each for each in columns if each.letter == name]
        named = named or [each for each in columns if each.heading.casefold() == cells.tidy(name).casefold()]
        named = named or [each for each in columns if each.letter == name.upper()]
        if len(named) != 1:
            cause = (
                f"No one column is called {cells.quoted(name)}. Give a letter from A to {columns[-1].letter}."
            )
            raise refusal("unknown_column", cause)
        if field not in fields:
            cause = f"A column cannot be {cells.quoted(field)}. Choose from: {', '.join(fields)}."
            raise refusal("unknown_field", cause)
        named[0].field, named[0].chosen = None if field == IGNORE else field, True


def _choose_identifiers(columns: Columns, known: Sequence[Person], *, is_results: bool) -> None:
    """Choose the columns of the club number and the reference.

    Ask when in doubt, since either one decides who a row is about.
    """
    is_form = is_form_export(columns.reading)
    if not columns.holding("reference"):
        plain = [each for each in columns.headed("reference") if not each.holds_addresses]
        bare = [
            each for each in columns.headed("number") if each.holds_identifiers and not _holds_numbers(each)
        ]
        columns.take_or_ask("reference", plain or ([] if is_form or is_results else bare))
    if not columns.holding("number"):
        _choose_number(columns, known, is_form=is_form)
    if not is_results and not columns.holding("reference"):
        unsure = [
            each
            for each in columns.unread
            if each.meaning.field in ("", "reference") and each.holds_identifiers
        ]
        unsure += [
            each for each in columns.headed("number", Fit.CLEAR) if each.share(_LETTERED.fullmatch) > 0.5
        ]
        if unsure := [each for each in unsure if not each.column.note]:
            text = "Is one of these a lasting reference for each person, such as a student number?"
            columns.ask(text, [*([(each, "reference")] for each in unsure), []])


def _choose_number(columns: Columns, known: Sequence[Person], *, is_form: bool) -> None:
    names = names_from({each.column.field or "": each for each in columns.holding(*NAME_FIELDS)})
    sure: list[Evidence] = []
    unsure: list[Evidence] = []
    for each in columns.headed("number"):
        if not _holds_numbers(each):
            is_lettered = each.share(_LETTERED.fullmatch) > 0.5
            each.column.note = "" if is_lettered or not each.filled else "It holds no club numbers."
            continue
        numbers = [_number(text) for text in each.texts]
        listed = [number for number in numbers if number]
        counts_rows = listed == list(range(1, len(listed) + 1))
        is_bare = words_of(each.column.heading) == ["number"] and counts_rows and len(listed) > 1
        is_loose = each.meaning.fit is Fit.LOOSE or is_bare
        agreed, disagreed = _compare(names, numbers, known)
        if is_loose and is_form and (agreed < 2 or disagreed):
            each.column.note = "It numbers the form's replies."
        elif disagreed > agreed and (is_loose or each.share(_LETTERED.fullmatch) > 0.5):
            each.column.note = "These numbers do not go with the names beside them."
        elif each.meaning.fit is Fit.CLEAR or agreed:
            sure.append(each)
        elif columns.holding("reference") or (names and not any(names)):
            each.column.note = "Nothing shows that these are club numbers."
        else:
            is_doubtful = (counts_rows and known) or max(listed) > _LONGEST_USUAL_NUMBER
            (unsure if is_doubtful else sure).append(each)
    columns.take_or_ask("number", [each for each in sure if each.meaning.fit is Fit.CLEAR] or sure)
    if unsure and not sure:
        labels = ["Club numbers", "References, such as student numbers", "Neither, so ignore it"]
        options = [[(unsure[0], "number")], [(unsure[0], "reference")], []]
        columns.ask(f"What is in {unsure[0].column}?", options, labels=labels)
    for each in columns.holding("number"):
        if first := next(filter(_LETTERED.fullmatch, each.filled), None):
            each.column.note = f"Club numbers have no letters, so {first} is read as {_number(first)}."


def _number(text: str) -> int | None:
    with suppress(cells.CellError):
        return cells.club_number(without_prefix(text))
    return None


def _holds_numbers(column: Evidence) -> bool:
    """Return whether a column holds club numbers. Any cells that do not are reported later, row by row."""
    prefixes = {found[1].casefold() for found in map(_LETTERED.fullmatch, column.filled) if found}
    return column.share(_number) >= 0.3 and len(prefixes) < 2 and not column.holds_flags


def _compare(names: list[str], numbers: list[int | None], known: Sequence[Person]) -> tuple[int, int]:
    """Return how many names and numbers in the file agree with the club's, and how many conflict.

    A pair conflicts if the number is someone else's, or the name already has another number.
    """
    stored = {(name_key(each.name), each.number) for each in known if each.number}
    pairs = {
        (name_key(name), number) for name, number in zip(names, numbers, strict=False) if name and number
    }
    by_name, by_number = (Counter(pair[side] for pair in pairs | stored) for side in (0, 1))
    in_club = {name for name, _ in stored}
    new = pairs - stored
    # One name with two numbers may be two people. If many names repeat with new numbers, the column is only
    # counting rows, so those count as conflicts too.
    disagreed = sum(by_number[number] > 1 or name in in_club for name, number in new)
    repeated = len(new) - len({name for name, _ in new})
    return len(pairs & stored), disagreed + (repeated if repeated > 1 and 2 * repeated >= len(by_name) else 0)


def _choose_addresses_and_statuses(columns: Columns) -> None:
    if not columns.holding("email"):
        found = [each for each in columns.unread if each.holds_addresses]
        headed = columns.headed("email")
        # Accept a column headed as e-mail if it has any address or at most one filled cell, since a bad cell
        # is more likely a typing error than a sign that the column holds something else.
        slips = [each for each in headed if each.share(cells.has_email) or len(each.filled) < 2]
        columns.take_or_ask("email", [each for each in found if each in headed] or found or slips)
    for field in STATUS_FIELDS:
        columns.take([(each, field) for each in columns.headed(field, Fit.WEAK) if each.filled])


def _choose_results(columns: Columns, fields: Sequence[str]) -> None:
    for field in fields:
        if field not in (*NAME_FIELDS, "number", "reference", "points") and not columns.holding(field):
            rivals = columns.headed(field)
            columns.take_or_ask(
                field, [each for each in rivals if each.column.heading.casefold() == field] or rivals
            )
    if columns.holding("points"):
        return
    rivals = columns.headed("points")
    is_by_round = columns.holding("tricks") and columns.holding("round")
    if rivals and not is_by_round:
        others = [
            each for each in columns.unread if each.meaning.field in ("", "points") and each not in rivals
        ]
        numeric = [each for each in others if each.holds_small_numbers and len(set(each.filled)) > 1]
        # Under most rules scores total 0. If the headed column's do, only columns that also total 0 compete
        # with it.
        rivals += [each for each in numeric if _totals_zero(each) or not _totals_zero(rivals[0])]
    columns.take_or_ask("points", rivals)


def _totals_zero(column: Evidence) -> bool:
    total = 0
    for text in column.filled:
        with suppress(cells.CellError):
            total += cells.points(text)
    return total == 0


def _check_complete(columns: Columns, header: Header, kind: FileKind, players: int) -> None:
    counts = Counter(each.column.field for each in columns.all if each.column.field)
    for field, count in counts.items():
        if count not in (1, players) and field not in STATUS_FIELDS:
            letters = " and ".join(each.column.letter for each in columns.holding(field))
            cause = (
                f'Columns {letters} are each read as "{field}". Keep one in `columns`, and ignore the rest.'
            )
            raise refusal("ambiguous_column", cause, header.row or None)
    lacking = kind.missing({*counts, *["table"] * (players > 1)})
    if not lacking or columns.reading.questions:
        return
    numeric = [each for each in columns.unread if each.holds_small_numbers and each.meaning.fit < Fit.LOOSE]
    if numeric and lacking[0] != "name":
        numeric.sort(key=lambda each: _totals_zero(each) != (lacking[0] == "points"))
        # With `only`, an answer does not ignore the other columns, which may hold other missing fields.
        columns.ask(f'Which column is "{lacking[0]}"?', [[(each, lacking[0])] for each in numeric], only=True)
        return
    wanted = ", nor for ".join(f'"{field}"' for field in lacking)
    cause = f"The header has no column for {wanted}. Add a heading, or choose `columns`."
    raise refusal("missing_column", cause, header.row if header.fields() else None)
