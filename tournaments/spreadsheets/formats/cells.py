"""Reads one cell. Each reader returns the value or raises `CellError` with the cause."""

import re
import unicodedata

from tournaments.clubs.limits import MAX_CLUB_NUMBER, REFERENCE_LENGTH
from tournaments.spreadsheets.formats import limits
from tournaments.spreadsheets.formats.formulas import restore

UNCALCULATED = "#UNCALCULATED!"
"""Stands for a workbook's formula that has no saved value."""

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SIGNS = str.maketrans("−–—‐‑‒－＋．", "-------+.")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,. ']\d{3}")
_NUMBER = re.compile(r"(?P<sign>[+-]?) ?(?P<whole>\d{1,12})(?:[.,](?P<fraction>\d*))?")
_SCIENTIFIC = re.compile(r"[+-]?\d(?:\.\d{1,15})?e[+-]?0?\d", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:sitting|session|table|match|game|round|deal|hand|no|[stmr#])\.? ?(?=\d)", re.IGNORECASE
)
_EMAIL = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;.]+")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
_NOTHING = {"-", "–", "—", "n/a", "na", "null", "none", "nan", "#n/a", "\\n"}
TICKS = {"1", "1.0", "y", "yes", "true", "x", "✓", "✔", "bye", "dealer", "meez", "*"}
_NO = {"0", "0.0", "n", "no", "false", "pass"}
_YES_WORDS = {"yes", "y", "true", "x", "✓", "✔", "checked"}
_YES_WORDS |= {"ja", "oui", "sí", "tak", "ano", "igen", "evet", "да"}
_NO_WORDS = {"no", "n", "false", "unchecked", "nein", "non", "nee", "nie", "ne", "nem", "hayır", "нет", "ні"}
_CONTRACTS = {
    "S": ("s", "spade", "spades", "♠"),
    "H": ("h", "heart", "hearts", "♥"),
    "D": ("d", "diamond", "diamonds", "♦"),
    "C": ("c", "club", "clubs", "♣"),
    "NT": ("nt", "notrump", "notrumps"),
    "misere": ("misere", "misère"),
}


class CellError(Exception):
    pass


def tidy(text: str) -> str:
    """Return the text with accents composed, spaces collapsed and invisible characters removed."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def has_control_character(text: str) -> bool:
    return any(unicodedata.category(character) in ("Cc", "Cs") for character in text)


def means_nothing(text: str) -> bool:
    return not text or text.casefold() in _NOTHING


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def whole_number(text: str, low: int, high: int) -> int:
    plain = text.translate(_SIGNS).lstrip("'")
    if match := re.fullmatch(r'="(.*)"', plain):
        plain = match[1]
    if match := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", plain):  # Accounting formats write -3 as (3) or 3-.
        plain = f"-{match[1] or match[2]}"
    if _SCIENTIFIC.fullmatch(plain):
        plain = str(float(plain))
    if _THOUSANDS.fullmatch(plain) and (not plain.endswith("000") or plain[-4] in " '"):
        # Read the separator as marking thousands, since as a decimal point it would give a fraction.
        plain = plain[:-4] + plain[-3:]
    match = _NUMBER.fullmatch(plain)
    if not match or (match["fraction"] or "").strip("0"):
        raise CellError(f"{quoted(text)} is not a whole number. Write it in plain digits.")
    value = int(match["sign"] + match["whole"])
    if match["fraction"] == "000" and value and low <= value * 1000 <= high:
        raise CellError(f"{quoted(text)} could be {value} or {value * 1000}. Write it in plain digits.")
    if not low <= value <= high:
        raise CellError(f"{value} is out of range. Give a number from {low} to {high}.")
    return value


def ordinal(text: str) -> int:
    """Read the number of a sitting, table, match or round, which may have a label, as "Table 3" does."""
    label = _LABEL.match(text)
    return whole_number(text[label.end() :] if label else text, 1, 999)


def club_number(text: str) -> int:
    return whole_number(re.sub(r"^#(?=\d)", "", text), 1, MAX_CLUB_NUMBER)


def tricks(text: str) -> int:
    """Read a count of tricks. It is checked against the night's rules later."""
    return whole_number(text, 0, 99)


def points(text: str) -> int:
    return whole_number(text, -limits.MAX_POINTS, limits.MAX_POINTS)


def name(text: str) -> str:
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise CellError(f"{text} is a spreadsheet error. Mend the formula or type the name.")
    if "\ufffd" in text:
        raise CellError(f"{quoted(text)} has lost a letter in an earlier save. Type the name again.")
    return _plain_text(text, limits.MAX_NAME_LENGTH)


def reference(text: str) -> str:
    """Read an identifier as text. Refuse one that Excel has shortened to a form such as 2.03E+11."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE) or _SPREADSHEET_ERROR.fullmatch(text):
        raise CellError(
            f"A spreadsheet has turned this into {text}. Format the column as text, and retype it."
        )
    return _plain_text(re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", text), REFERENCE_LENGTH)


def reason(text: str) -> str:
    return _plain_text(text, limits.MAX_REASON_LENGTH)


def email(text: str) -> str:
    address = text.removeprefix("mailto:")
    if match := re.fullmatch(r"[^<>]*<([^<>]*)>", address):
        address = match[1]
    if len(address) > 254 or not address.isprintable() or not _EMAIL.fullmatch(address):
        raise CellError(f"{quoted(text)} is not an e-mail address. Correct it or leave the cell empty.")
    return address


def flag(text: str) -> bool:
    if text.casefold() not in TICKS | _NO:
        raise CellError(f'{quoted(text)} is neither yes nor no. Write "yes" or leave the cell empty.')
    return text.casefold() in TICKS


def is_ticked(text: str) -> bool:
    return text.casefold() in TICKS or says_yes(text)


def says_yes(text: str) -> bool:
    return _first_clause(text) in _YES_WORDS


def says_no(text: str) -> bool:
    return _first_clause(text) in _NO_WORDS


def is_yes_or_no(text: str) -> bool:
    return says_yes(text) or says_no(text)


def has_email(text: str) -> bool:
    return len(text) <= 254 and _EMAIL.search(text) is not None


def _first_clause(text: str) -> str:
    """Return the start of an answer, such as "no" from "No, sorry"."""
    return (
        re.split("[,.!(]| [-–] ", text[:40], maxsplit=1)[0].strip().casefold() if text[1:2] != "." else text
    )


def contract(text: str) -> str:
    word = re.sub("[ \\-\ufe0f]", "", text.casefold())
    for choice, spellings in _CONTRACTS.items():
        if word in spellings:
            return choice
    raise CellError(f"{quoted(text)} is not a contract. Write one of {', '.join(_CONTRACTS)}.")


def decides(text: str) -> str:
    if text.casefold() not in ("night", "season"):
        raise CellError(f'A final decides the "night" or the "season", not {quoted(text)}.')
    return text.casefold()


def _plain_text(text: str, longest: int) -> str:
    text = restore(text)
    if len(text) > longest:
        raise CellError(f'{quoted(text)} is longer than {longest} characters. Shorten it, or close its ".')
    if has_control_character(text):
        raise CellError("The cell holds a control character. Type it again.")
    return text
