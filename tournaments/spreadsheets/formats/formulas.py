"""Keeps text from running as a formula in a spreadsheet, in a way that reading undoes exactly."""

import re

_START = r"""'*[\s"]*[=+\-@＝＋－＠]"""
_FORMULA = re.compile(_START)
# Where Excel splits on semicolons or tabs, a CSV file's quotes fall inside its cells and protect nothing.
_CELL_START = r"(?:^|(?<=[;\t\r\n])(?<!^\s))"
_LIVE = re.compile(f"{_CELL_START}(?={_START})")
_DEFUSED = re.compile(f"{_CELL_START}'(?={_START})")


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def defuse(text: str) -> str:
    return _LIVE.sub("'", text)


def restore(text: str) -> str:
    return _DEFUSED.sub("", text)
