"""Decides whether a column holds club numbers. A number must agree with the name beside it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from tournaments.clubs.names import Person, joined_name, name_key
from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.contents import Candidate, Choosing, choice
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit, heading_key, words_of
from tournaments.spreadsheets.formats.reading import IGNORE, Answer, Question, examples

_LETTERED = re.compile(r"([^\W\d_]{1,5})[ ./-]?(\d{1,6})")
_FORM_HEADING = re.compile(
    r"timestamp|(?:start|completion)time|.*submi(?:tted|ssion|tdate).*"
    r"|(?:order|booking|entry|ticket)(?:number|id|date|type|createddate)"
)


def is_form_export(choosing: Choosing) -> bool:
    return any(_FORM_HEADING.fullmatch(heading_key(each.column.heading)) for each in choosing.candidates)


def without_prefix(text: str) -> str:
    """The digits of a number such as M001."""
    return found[2] if (found := _LETTERED.fullmatch(text)) else text


def choose_number(choosing: Choosing, known: Sequence[Person]) -> bool:
    """Returns whether the numbers have a prefix to drop."""
    if not choosing.holding("number"):
        names = _names(choosing)
        usable = [each for each in choosing.open_to("number") if _holds_numbers(choosing, each)]
        clear = [each for each in usable if each.fit is Fit.CLEAR]
        clear = [each for each in clear if each.filled] or ([] if len(usable) > len(clear) else clear[:1])
        usable = [each for each in clear or usable if _agrees(choosing, each, names, known)]
        usable = [each for each in usable if each.is_documented] or usable
        if len(usable) > 1:
            listed = [each for each in usable if each.meaning and each.meaning.listed]
            bare = [each for each in listed if heading_key(each.column.heading) == "number"] or listed
            choosing.ask_which("number", usable, bare[0] if len(bare) == 1 else None)
            usable = bare
        for each in usable:
            each.column.field = "number"
    lettered = [each for each in choosing.holding("number") if _prefixes(each)]
    for each in lettered:
        first = next(filter(_LETTERED.fullmatch, each.filled))
        note = f"Club numbers have no letters, so {first} is read as {int(without_prefix(first))}, and so on."
        choosing.warn("numbers_changed", each, note)
    return bool(lettered)


def _names(choosing: Choosing) -> list[str]:
    blank = [""] * len(choosing.candidates[0].texts)
    columns = (next((each.texts for each in choosing.holding(field)), blank) for field in NAME_FIELDS)
    return [joined_name(*row) for row in zip(*columns, strict=True)]


def _number(text: str) -> int | None:
    with suppress(cells.CellError):
        return cells.club_number(without_prefix(text))
    return None


def _prefixes(candidate: Candidate) -> set[str]:
    if candidate.share(_LETTERED.fullmatch) <= 0.5:
        return set()
    return {found[1].casefold() for found in map(_LETTERED.fullmatch, candidate.filled) if found}


def _holds_numbers(choosing: Choosing, candidate: Candidate) -> bool:
    """A few cells that are not numbers are slips, and are refused one by one."""
    if not candidate.filled:
        return True
    if set(candidate.filled) == {"0", "1"} or (candidate.is_yes_or_no and not candidate.share(_number)):
        candidate.column.note = "It holds yes and no."
    elif candidate.share(_number) < 0.3 or len(_prefixes(candidate)) > 1:
        shown = cells.quoted(candidate.filled[0])
        note = (
            f"Values such as {shown} are not club numbers, so people go by name, and new ones get a number."
        )
        choosing.warn("numbers_ignored", candidate, note)
    else:
        return True
    return False


def _agrees(choosing: Choosing, candidate: Candidate, names: list[str], known: Sequence[Person]) -> bool:
    numbers = {text: _number(text) for text in set(candidate.filled)}
    listed = [number for text in candidate.filled if (number := numbers[text])]
    counts_rows = listed == list(range(1, len(listed) + 1))
    is_bare = words_of(candidate.column.heading) == ["number"] and counts_rows and len(listed) > 1
    is_loose = candidate.fit is Fit.LOOSE or is_bare
    if not listed or not (is_loose or _prefixes(candidate)):
        return True  # It says what it is, so a row that disagrees is refused.
    rows = zip(names, map(numbers.get, candidate.texts), strict=True)
    people = list(dict.fromkeys(Person(name, number) for name, number in rows if name and number))
    agreed, taken, renumbered = _compare(people, known)
    if is_loose and is_form_export(choosing) and (agreed < 2 or taken or renumbered):
        candidate.column.note = "It numbers the form's replies."
        return False
    if counts_rows and candidate.fit is Fit.LOOSE and choosing.holding("name") and not people:
        candidate.column.note = "It counts the rows, and no name confirms it."
        return False
    repeated = len(people) - len({each.name for each in people})
    is_one_per_row = counts_rows and repeated > 1 and 2 * repeated >= len(people)
    if taken > agreed or renumbered > max(agreed, is_bare or not counts_rows) or is_one_per_row:
        note = "These numbers do not go with the names beside them, so people are matched by name."
        choosing.warn("numbers_ignored", candidate, note)
        return False
    if counts_rows and known and people and not agreed and candidate.fit is Fit.LOOSE:
        numbered = examples(f"{each.name} is number {each.number}" for each in people)
        unnumbered = examples(f"{each.name} goes by name" for each in people)
        answers = [
            Answer("Club numbers", numbered, choice({candidate: "number"}), assumed=True),
            Answer("It only counts the rows", unnumbered, choice({candidate: IGNORE})),
        ]
        choosing.questions.append(Question("row_counter", f"What is {candidate.column}?", answers))
    return True


def _compare(people: list[Person], known: Sequence[Person]) -> tuple[int, int, int]:
    """How many have their own club number, one that is a member's or an earlier row's, or a second one."""
    holders: defaultdict[int, set[str]] = defaultdict(set)
    for each in known:
        if each.number:
            holders[each.number].add(name_key(each.name))
    numbered = set().union(*holders.values())
    agreed = taken = renumbered = 0
    for each in people:
        key, held_by = name_key(each.name), holders[each.number or 0]
        agreed += key in held_by
        taken += bool(held_by) and key not in held_by
        renumbered += key in numbered and key not in held_by
        if not held_by:
            held_by.add(key)
    return agreed, taken, renumbered
