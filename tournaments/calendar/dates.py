"""The dates on which a night repeats. Each has the same local time of day, even after the clocks change."""

from collections.abc import Sequence
from datetime import date, datetime, time, tzinfo
from enum import StrEnum

from dateutil import rrule

_LAST = -1
_SHORTEST_MONTH = 28

Holiday = tuple[date, date]
"""A holiday is given by its first and last days."""


class Every(StrEnum):
    WEEK = "week"
    FORTNIGHT = "fortnight"
    MONTH = "month"
    """The night repeats on the same weekday of the month, such as the second Tuesday.

    A night on a fifth Tuesday repeats on the last Tuesday.
    """
    MONTH_BY_DATE = "month-by-date"
    """The night repeats on the same date, such as the 14th.

    In a month that is too short, it falls on the last day.
    """


def repeats(
    first: datetime, every: Every, until: date, zone: tzinfo, holidays: Sequence[Holiday]
) -> list[datetime]:
    """Return the starting times after `first`, up to and including `until`, leaving out holidays."""
    start, end = first.astimezone(zone).replace(tzinfo=None), datetime.combine(until, time.max)
    if every is Every.MONTH:
        nth = (start.day - 1) // 7 + 1
        weekday = rrule.weekday(start.weekday(), nth if nth < 5 else _LAST)
        rule = rrule.rrule(rrule.MONTHLY, start, until=end, byweekday=weekday)
    elif every is Every.MONTH_BY_DATE:
        days = range(min(start.day, _SHORTEST_MONTH), start.day + 1)
        rule = rrule.rrule(rrule.MONTHLY, start, until=end, bymonthday=days, bysetpos=_LAST)
    else:
        rule = rrule.rrule(rrule.WEEKLY, start, until=end, interval=2 if every is Every.FORTNIGHT else 1)
    return [
        each.replace(tzinfo=zone)
        for each in rule
        if each.date() > start.date() and not any(begins <= each.date() <= ends for begins, ends in holidays)
    ]
