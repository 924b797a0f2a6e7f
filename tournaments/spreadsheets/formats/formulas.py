"""Stops text from running as a formula in a spreadsheet. `restore` exactly undoes `defuse`."""

import re

_START = r"""'*[\s"]*[=+\-@＝＋－＠]"""
_FORMULA = re.compile(_START)
# A cell may also start after a semicolon, tab or line break. Excel splits on semicolons or tabs in some
# locales, and then ignores the quotes that a comma-separated file puts round the text.
_CELL_START = r"(?:^|(?<=[;\t\r\n])(?<!^\s))"
_LIVE = re.compile(f"{_CELL_START}(?={_START})")
_DEFUSED = re.compile(f"{_CELL_START}'(?={_START})")


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def defuse(text: str) -> str:
    return _LIVE.sub("'", text)


def restore(text: str) -> str:
    return _DEFUSED.sub("", text)
