"""Tells the rows that are about someone from the titles, notes and totals that people put among them."""

import re

from tournaments.spreadsheets.formats import cells
from tournaments.spreadsheets.formats.headings import NAME_FIELDS, Fit, Vocabulary

_RULED_LINE = re.compile(r"[-=_+|:* ]*|```\w*")
_TOTALS = re.compile(
    r"(?:(?:grand |sub-?)?totals?|count|average)(?: (?:members|players|entries|attendees))?[:\s\d]*|sum:?"
    r"|(?:razem|suma|celkem|összesen|toplam|итого|всего|summe|gesamt)[:\s\d]*"
    r"|\d+ (?:members|players|people|entries|attendees|responses)\b.*",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(?:reserves?|substitutes|wait(?:ing)? ?list|stand-?by|guests|visitors|juniors|seniors|apologies"
    r"|(?:new |full |former )?(?:members|players)|late (?:entries|arrivals)|notes?|end(?: of \w+)?)(?: list)?"
    r"|(?:last )?(?:updated|printed|generated|exported|created|revised|modified|downloaded|prepared)\b.*"
    r"|(?:as (?:of|at)|correct at|page \d|version \d|n\.?b\b|(?:notes?|source):|please\b).*"
    r"|[*#©] .*|.*:|\d{1,4}[./-]\d\d?[./-]\d{1,4}[\d\s:]*",
    re.IGNORECASE,
)
_SUBHEADING = re.compile(r'(?:open-ended )?response|\{"importid".*', re.IGNORECASE)
_PLACES = {"sitting", "table", "match", "round"}
_MOST_WORDS_IN_A_NAME = 7


def is_ruled_line(filled: list[str]) -> bool:
    return all(map(_RULED_LINE.fullmatch, filled))


def is_second_header(found: dict[str, str], vocabulary: Vocabulary) -> bool:
    """Some survey services put a second row of headings under the first."""
    names = [found[field] for field in NAME_FIELDS if found.get(field)]
    meanings = [vocabulary.meaning(name) for name in names]
    return bool(names) and all(
        _SUBHEADING.fullmatch(name) or (each and each.fit is Fit.CLEAR and "name" in name.casefold())
        for name, each in zip(names, meanings, strict=True)
    )


def why_stray(filled: list[str], found: dict[str, str]) -> str | None:
    """`filled` is the row's cells that have any text, and `found` those that are read, by field."""
    if _is_totals(filled, found):
        return "It is a row of totals."
    if not any(found.values()):
        return "It has nothing in the columns that are read."
    if len(filled) == 1 and _is_note(filled[0], next(field for field in found if found[field])):
        return "It is a title or a note."
    return None


def _is_totals(filled: list[str], found: dict[str, str]) -> bool:
    names = [found[field] for field in NAME_FIELDS if found.get(field)]
    if not names:
        return any(_TOTALS.fullmatch(text) for text in filled if text != found.get("reason"))
    if any(map(_TOTALS.fullmatch, names)):  # Unless it is Bo Sum.
        return len(names) == 1 and "@" not in found.get("email", "")
    labels = [found.get(field, "") for field in (*_PLACES, "number")]
    return any(map(_TOTALS.fullmatch, [*labels, filled[0] if "total" in filled[0].casefold() else ""]))


def _is_note(text: str, field: str) -> bool:
    if field in NAME_FIELDS:
        return bool(_NOTE.fullmatch(text)) or len(text.split()) > _MOST_WORDS_IN_A_NAME
    if field in _PLACES and cells.is_ordinal(text):
        return False
    return bool(_NOTE.fullmatch(text)) or bool(re.search(r"[^\W\d_]{3}", text) and "@" not in text)
