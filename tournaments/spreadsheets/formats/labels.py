"""Recognises rows that are surely titles, notes or totals. Less certain rows are asked about elsewhere."""

import re

from tournaments.spreadsheets.formats.headings import NAME_FIELDS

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
# Surveys and gradebooks put these in the column of names, on rows that describe the other columns.
_SUBHEADING = re.compile(
    r'(?:open-ended )?response|\{"importid".*|.*\bname\??|date|points(?: possible)?|student, test',
    re.IGNORECASE,
)


def why_not_data(line: list[str], found: dict[str, str]) -> str | None:
    """Return why a row is not about a person, or None if it may be.

    `line` has all the row's cells, and `found` has those that are read, by field.
    """
    names, filled = (
        [found[field] for field in NAME_FIELDS if found.get(field)],
        [text for text in line if text],
    )
    if names and "@" in found.get("email", ""):
        return None
    if all(map(_RULED_LINE.fullmatch, filled)):
        return "It is a ruled line."
    labels = [*names, filled[0]] if names else [text for text in filled if text != found.get("reason")]
    # A row with a first name and a surname is a person, even one called Bo Sum.
    if len(names) < 2 and any(map(_TOTALS.fullmatch, labels)):
        return "It is a row of totals."
    if names and "sitting" not in found and all(map(_SUBHEADING.fullmatch, names)):
        return "It describes the columns."
    if not any(found.values()):
        return "It has nothing in the columns that are read."
    if len(filled) > 1:
        return None
    is_prose = (
        not names and re.search(r"[^\W\d_]{3}", filled[0]) and not re.search(r"@|^\w+\.? ?\d+$", filled[0])
    )
    return "It is a title or a note." if is_prose or _NOTE.fullmatch(filled[0]) else None
