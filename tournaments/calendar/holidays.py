"""Holidays as a secretary writes them: "24 Dec", "20 to 27 December 2027", "24.12.2027" or "2027-12-24"."""

import re
from calendar import isleap
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tournaments.calendar.dates import Holiday

_MONTHS = ["january", "february", "march", "april", "may", "june"]
_MONTHS += ["july", "august", "september", "october", "november", "december"]
_LEAP_YEAR = 2000
_LONGEST = 80
_TO = re.compile(r"\s*(?:\.\.|–|—|(?<![a-z])(?:to|until)(?![a-z]))\s*|\s-\s")
_SHORT_RANGE = re.compile(r"^(\d\d?)-(?=\d\d? [a-z])")  # 20-27 Dec
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? ")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b(?: of\b)?")
_SLASHED = re.compile(r"(\d\d?)/(\d\d?)(/\d{4})?")
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)(?:\. ?(?P<year>\d{4})?)?",
        r"(?P<day>\d\d?)\.? ?(?P<month>[a-z]{3,9})\.?(?: (?P<year>\d{4}))?",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?: (?P<year>\d{4}))?",
        r"(?P<day>\d\d?)",
    )
]


class HolidayError(ValueError):
    pass


class _Day(NamedTuple):
    """A day as it was written. A missing year or month is 0."""

    year: int
    month: int
    day: int


class WrittenHoliday(NamedTuple):
    first: _Day
    last: _Day

    def within(self, years: Iterable[int]) -> list[Holiday]:
        """Return the holiday's first and last days. If it has no year, it falls once in each of `years`."""
        crosses_new_year = self.last[1:] < self.first[1:]
        written = self.first.year or (self.last.year and self.last.year - crosses_new_year)
        found = []
        for year in [written] if written else years:
            with suppress(ValueError):  # That year has no such day.
                first = _date(year, self.first, or_else=(3, 1))
                last = _date(self.last.year or year + crosses_new_year, self.last, or_else=(2, 28))
                if first <= last:
                    found.append((first, last))
        return found


def _date(year: int, day: _Day, or_else: tuple[int, int]) -> date:
    """Return the day's date in `year`.

    Outside leap years, 29 February becomes the (month, day) in `or_else`.
    """
    return date(year, *(or_else if day[1:] == (2, 29) and not isleap(year) else day[1:]))


def read_holiday(text: str) -> WrittenHoliday:
    plain = " ".join(text[: _LONGEST + 1].casefold().replace(",", " ").split())
    ends = _TO.split(_SHORT_RANGE.sub(r"\1 to ", _ORDINAL.sub("", plain)))
    days = [day for each in ends if (day := _read_day(_WEEKDAY.sub("", each)))]
    if len(text) <= _LONGEST and len(days) == len(ends) <= 2:
        first, last = days[0], days[-1]
        shares_month = not (first.month and last.month)
        first, last = (each._replace(month=each.month or first.month or last.month) for each in (first, last))
        holiday = WrittenHoliday(first, last)
        spans = holiday.within([_LEAP_YEAR - 1, _LEAP_YEAR])
        if spans and not (shares_month and last.day < first.day):
            return holiday
    advice = "Write a day as 24 Dec, or a first and a last as 20 Dec 2027 to 3 Jan 2028."
    raise HolidayError(f"“{text[:_LONGEST].strip()}” cannot be read. {advice}")


def _read_day(text: str) -> _Day | None:
    if slashed := _SLASHED.fullmatch(text):
        month, day = sorted(map(int, slashed.group(1, 2)))
        if 0 < month < day <= len(_MONTHS):
            readings = f"{day} {_MONTHS[month - 1].title()} or {month} {_MONTHS[day - 1].title()}"
            raise HolidayError(f"{text} could be {readings}. Write the month as a word.")
        text = f"{day}.{month}.{(slashed[3] or '')[1:]}"
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if found is None:
        return None
    parts = found.groupdict()
    month = _month(parts["month"]) if "month" in parts else 0
    if "month" in parts and not month:
        return None
    return _Day(int(parts.get("year") or 0), month, int(parts["day"]))


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next((number for number, name in enumerate(_MONTHS, start=1) if name.startswith(text)), 0)
