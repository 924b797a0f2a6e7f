"""Turns the bytes of a text file into text, without guessing where a guess could garble a name."""

import codecs
import re

from tournaments.sheets.problems import SheetError, refusal

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|\xe2\x80[\x90-\xa6]")
# Another code page read as Windows-1252 puts symbols inside words: "Micha³", "Ren„e".
_SYMBOL_IN_WORD = re.compile(
    r"[A-Za-z][³¹¿¥ƒ†‡ˆ‰˜¾]|[£³¥¯][a-z]|[A-Za-z][‚„±¶¼½¦¨][a-z]|[a-z][ŽŠŸŒ]|[À-ÿ]{4}"
)


def decode(data: bytes) -> str:
    encoding = _declared_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _UTF8_LETTER.search(data):
            raise _unreadable(data[: error.start].decode(encoding or "utf-8", "replace")) from None
        text = _decode_windows(data)
    text = text.rstrip("\x00\x1a")
    if "\x00" in text:
        raise _unreadable(text[: text.index("\x00")])
    return text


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


def _decode_windows(data: bytes) -> str:
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise _unreadable(data[: error.start].decode("cp1252")) from None
    if garbled := _SYMBOL_IN_WORD.search(text):
        raise _unreadable(text[: garbled.start()])
    return text


def _unreadable(text_before: str) -> SheetError:
    return refusal(
        "unreadable_text",
        'This is not UTF-8, UTF-16 or Windows-1252 text. Save the file as "CSV UTF-8" or XLSX.',
        row=len(re.findall(r"\r\n?|\n", text_before)) + 1,
    )
