"""Opens a text file: chardet names its encoding, and the csv module splits it."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import chardet

from tournaments.spreadsheets.formats.problems import SheetError, refusal
from tournaments.spreadsheets.formats.reading import Answer, Reading, examples

DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western (Windows)",
    "windows-1250": "Central European (Windows)",
    "windows-1254": "Turkish (Windows)",
    "windows-1251": "Cyrillic (Windows)",
    "windows-1257": "Baltic (Windows)",
    "windows-1253": "Greek (Windows)",
    "windows-1255": "Hebrew (Windows)",
    "windows-1256": "Arabic (Windows)",
    "windows-1258": "Vietnamese (Windows)",
    "cp874": "Thai (Windows)",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
    "iso-8859-2": "Central European (ISO)",
    "iso-8859-5": "Cyrillic (ISO)",
    "mac-roman": "Western (Mac)",
    "mac-latin2": "Central European (Mac)",
    "mac-turkish": "Turkish (Mac)",
    "mac-cyrillic": "Cyrillic (Mac)",
    "cp850": "Western (DOS)",
    "cp852": "Central European (DOS)",
    "cp857": "Turkish (DOS)",
    "cp866": "Cyrillic (DOS)",
    "koi8-u": "Cyrillic (KOI8)",
}
_DETECTED = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
_ONLY_CHOSEN = (
    "gbk",
    "cp950",
    "koi8-r",
    "shift_jis",
    "cp437",
    *(f"iso-8859-{n}" for n in (1, 7, 9, 13, 15, 16)),
)
_BY_CODEC = {codecs.lookup(name).name: name for name in (*_DETECTED, *_ONLY_CHOSEN)} | dict.fromkeys(
    ("ascii", "utf-8-sig"), "utf-8"
)
# The detector is sure when it rates one encoding this far above the rest.
_SURE_RATIO, _SURE_LEAD = 3, 0.05
# These are rare in Western names, and are what other code pages turn into when they are read as Western.
_SELDOM_WESTERN = re.compile(
    r"[^\x00-\x7fáàäåçéèêëíïñóôöøúüßÁÅÉÖØÜ’]|[^\x00-\x7f]{3}|ø[aeiíá]|[aeiou]è|è[aeiou]|ñ(?![aeiouáéíó])|’[a-z]"
)
_MIXED_ALPHABETS = re.compile(r"[a-z][\u0370-\u1dff\u3040-\ud7ff]|[\u0370-\u1dff\u3040-\ud7ff][a-z]")
_LAST_LINE = "\x00"


def encoding_named(name: str) -> str | None:
    """Return our name for an encoding that goes by several, as "cp1250" does."""
    with suppress(LookupError, ValueError):
        return _BY_CODEC.get(codecs.lookup(name).name)
    return None


def plausible_encodings(data: bytes) -> list[str]:
    """Return the encodings that the detector cannot tell apart, likeliest first."""
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data), include_encodings=_DETECTED, compat_names=False
    )
    best = guesses[0]["confidence"]
    close = (each for each in guesses if each["confidence"] >= min(best / _SURE_RATIO, best - _SURE_LEAD))
    return [encoding_named(each["encoding"] or "") or "utf-8" for each in close]


def decode(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data[: error.start].decode(encoding, "replace") + "\x00"
    if "\x00" in text:
        cause = f'This is not {encoding} text. Choose its `encoding`, or save it as "CSV UTF-8" or XLSX.'
        raise refusal("unreadable_text", cause, len(re.findall(r"\r\n?|\n", text.partition("\x00")[0])) + 1)
    if not text.strip('\ufeff,;|" \t\r\n'):
        raise refusal("empty_file", "The file is empty. Send a CSV or XLSX file with a header and some rows.")
    return text.removeprefix("\ufeff")


def split(text: str, delimiter: str) -> Iterator[list[str]]:
    # Append a marker line to detect an unclosed quote, which would swallow the marker into its cell.
    lines, count = io.StringIO(f"{text}\n{_LAST_LINE}", newline=""), 0
    try:
        for count, row in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            if row == [_LAST_LINE]:
                return
            if row and row[-1].endswith(_LAST_LINE):
                raise _open_quote(count)
            yield row
    except csv.Error:
        if '"' in text:
            raise _open_quote(count + 1) from None
        raise refusal("cell_too_long", "A cell here is far too long for a spreadsheet.", count + 1) from None


def offer_spellings(reading: Reading, texts: Sequence[str], plausible: Sequence[str]) -> None:
    """Show some cells in each encoding, and ask if the plausible encodings spell them differently."""
    current = reading.encoding or ""
    saved = [text.encode(current, "replace") for text in texts]
    spellings = {current: tuple(texts)}
    for name in () if current.startswith(("utf-16", "utf-32")) else (*plausible, *ENCODINGS):
        with suppress(UnicodeDecodeError):
            if name != "utf-16":
                spellings.setdefault(name, tuple(each.decode(name) for each in saved))

    def answer(name: str, shown: Sequence[int]) -> Answer:
        gives = examples(spellings[name][index] for index in shown)
        return Answer(ENCODINGS.get(name, name), gives, {"encoding": name}, assumed=name == current)

    reading.encodings = [answer(name, range(len(texts))) for name in spellings]
    rivals: dict[tuple[str, ...], str] = {}
    for name in filter(spellings.__contains__, plausible):
        rivals.setdefault(spellings[name], name)
    is_western = spellings.get("windows-1252") == spellings[current] and not any(
        _SELDOM_WESTERN.search(text) or _is_odd(text) for text in texts
    )
    if len(rivals) > 1 and not is_western:
        differing = [index for index, each in enumerate(zip(*rivals, strict=True)) if len(set(each)) > 1]
        answers = [answer(name, differing) for name in rivals.values()]
        likely = [each for each in answers if not all(map(_is_odd, each.gives))]
        reading.ask("ambiguous_encoding", "Which spelling is right?", likely or answers)


def _is_odd(text: str) -> bool:
    """Return whether a text looks wrongly decoded.

    The signs are a symbol, mixed alphabets, or a capital after a small letter where either is not ASCII.
    """
    kinds = {unicodedata.category(character) for character in text if not character.isascii()}
    capitals = (one + two for one, two in pairwise(text) if one.islower() and two.isupper())
    has_symbol = not kinds.isdisjoint(("Cc", "No", "Sk", "Sm", "So"))
    return has_symbol or not all(map(str.isascii, capitals)) or bool(_MIXED_ALPHABETS.search(text))


def _open_quote(row: int) -> SheetError:
    return refusal("open_quote", 'A cell starts here and does not end. Look for a " left open.', row)
