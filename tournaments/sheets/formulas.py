"""Keeps text from running as a formula in a spreadsheet, in a way that reading undoes exactly."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def defuse(text: str) -> str:
    return f"'{text}" if looks_like_formula(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and looks_like_formula(text) else text
