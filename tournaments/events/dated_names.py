"""Nights' names that hold a date, such as "Friday 8 January" or "Cards, 8 Jan 2027"."""

import re
from datetime import date, datetime, timedelta

from django.utils import formats, timezone

from games.accounts.models import NAME_LENGTH
from tournaments.clubs.models.club import Club

_COPY = ", copy"
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAY = r"(?:(?P<weekday>(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)(?P<gap>,? ))?"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_DATES = [
    (re.compile(rf"\b{_WEEKDAY}{pattern}\b", re.IGNORECASE), form)
    for pattern, form in (
        (rf"{_DAY} (?:of )?(?P<month>{_MONTH})(?P<year> \d{{4}})?", "j {month}{year}"),
        (rf"(?P<month>{_MONTH}) {_DAY}(?P<year>,? \d{{4}})?", "{month} j{year}"),
        (rf"(?P<year>\d{{4}})-(?P<month>\d\d)-{_DAY}", "Y-m-d"),
    )
]


def day_of(moment: datetime, club: Club | None) -> date:
    """Return a moment's date in the club's time zone or, if it has none, at the moment's own offset."""
    if moment.utcoffset() and not (club and club.time_zone):
        return moment.date()
    return timezone.localdate(moment, club.zone if club else None)


def name_of_copy(name: str, day: date | None) -> str:
    """Return the name with `day` in place of any date that it holds, or else with `day` added at its end."""
    name = name.removesuffix(_COPY)
    if day and (found := _find(name)):
        return _rewrite(*found, day)
    ending = formats.date_format(day, ", j M Y") if day else _COPY
    return name[: NAME_LENGTH - len(ending)] + ending


def name_after_move(name: str, old: date, new: date) -> str:
    """Return the name with its date changed to `new`, if it held the `old` date in any time zone."""
    found = _find(name)
    days = {(old + timedelta(days=shift)).day for shift in (-1, 0, 1)}
    return _rewrite(*found, new) if found and int(found[0]["day"]) in days else name


def _find(name: str) -> tuple[re.Match[str], str] | None:
    return next(((found, form) for pattern, form in _DATES if (found := pattern.search(name))), None)


def _rewrite(found: re.Match[str], form: str, day: date) -> str:
    """Write `day` over the date that was found, in the same style."""
    is_short = len(found["month"]) == 3 and (found["month"].lower() != "may" or found["year"])
    form = form.format(month="M" if is_short else "F", year=re.sub(r"\d+", "Y", found["year"] or ""))
    if found["weekday"]:
        form = ("l" if found["weekday"].lower().endswith("day") else "D") + found["gap"] + form
    written, name = formats.date_format(day, form), found.string
    return (name[: found.start()][: NAME_LENGTH - len(written)] + written + name[found.end() :])[:NAME_LENGTH]
