"""Turns the bytes of a text file into text, and says which other encodings would make sense of them."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field

from tournaments.spreadsheets.formats.code_pages import CODE_PAGES, plausible_pages
from tournaments.spreadsheets.formats.problems import SheetError, refusal

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    **{name: page.label for name, page in CODE_PAGES.items()},
    # These are read only when chosen.
    "windows-1255": "Hebrew (Windows)",
    "windows-1256": "Arabic (Windows)",
    "cp932": "Japanese (Windows)",
    "gbk": "Simplified Chinese (Windows)",
    "cp950": "Traditional Chinese (Windows)",
    "cp949": "Korean (Windows)",
}
_ALSO_KNOWN = ("utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "koi8-r", "shift_jis", "cp437")
_ALSO_KNOWN_ISO = tuple(f"iso-8859-{part}" for part in (1, 7, 9, 13, 15, 16))
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|\xe2\x80[\x90-\xa6]|(?:[\xd0\xd1][\x80-\xbf]){2}")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    rivals: list[str] = field(default_factory=list)


def encoding_named(name: str) -> str | None:
    """Our name for an encoding that goes by several, as "cp1250" does."""
    known = {codecs.lookup(each).name: each for each in (*ENCODINGS, *_ALSO_KNOWN, *_ALSO_KNOWN_ISO)}
    with suppress(LookupError, ValueError):
        return known.get(codecs.lookup(name).name)
    return None


def read_text(data: bytes, chosen: str | None = None) -> Decoded:
    encoding, rivals = chosen or _declared_encoding(data), []
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        pages = [] if encoding or _is_partly_utf8(data) else plausible_pages(data)
        if not pages:
            raise _unreadable(data[: error.start].decode(encoding or "utf-8", "replace"), chosen) from None
        encoding, *rivals = pages
        text = data.decode(encoding)
    text = text.removeprefix("\ufeff").rstrip("\x00\x1a")
    if "\x00" in text:
        raise _unreadable(text[: text.index("\x00")], chosen)
    return Decoded(text, encoding or "utf-8", rivals)


def _declared_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start[1::2].count(0) > len(start) // 4:
        return "utf-16-le"
    if start[::2].count(0) > len(start) // 4:
        return "utf-16-be"
    return None


def _is_partly_utf8(data: bytes) -> bool:
    """As when one file was pasted onto another. No single encoding would be right."""
    for line in filter(_UTF8_LETTER.search, data.splitlines()):
        with suppress(UnicodeDecodeError):
            return bool(line.decode())
    return False


def _unreadable(text_before: str, chosen: str | None) -> SheetError:
    cause = (
        f"This is not {chosen} text."
        if chosen
        else "This is not UTF-8, UTF-16 or text in one usual code page."
    )
    return refusal(
        "unreadable_text",
        f'{cause} Choose its `encoding`, or save the file as "CSV UTF-8" or XLSX.',
        row=len(re.findall(r"\r\n?|\n", text_before)) + 1,
    )
