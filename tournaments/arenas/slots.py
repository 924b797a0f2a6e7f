"""When a cron expression next falls due."""

import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from games.web.refusals import InvalidError

_FIELDS = 5
_EXAMPLE = 'Give minute, hour, day, month and weekday, such as "30 19 * * fri".'

_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

time_zones = cache(available_timezones)


def next_slot(cron: str, time_zone: str, *, after: datetime) -> datetime:
    """Return the first time after `after` at which the cron expression falls due.

    A time that a clock change skips or repeats falls due once.
    """
    if time_zone not in time_zones():
        detail = 'There is no such time zone. Give one such as "Europe/London".'
        raise InvalidError(detail, code="bad_time_zone", attr="time_zone")
    try:
        if len(cron.split()) != _FIELDS:
            raise CronSimError("It needs five fields")
        slots = (
            slot.astimezone(UTC) for slot in CronSim(_unwrapped(cron), after.astimezone(ZoneInfo(time_zone)))
        )
        # From within a repeated hour, the first slot offered may be the one that has already passed.
        return next(slot for slot in slots if slot > after)
    except (CronSimError, ValueError) as error:
        raise InvalidError(f"{error}. {_EXAMPLE}", code="bad_cron", attr="cron") from error
    except StopIteration as error:
        raise InvalidError(f"That time never comes. {_EXAMPLE}", code="bad_cron", attr="cron") from error


def _unwrapped(cron: str) -> str:
    """Spell out a range that runs round the end of the week or the year, such as sat-sun or nov-feb."""
    *times, months, weekdays = cron.lower().split()
    return " ".join([*times, _spelt_out(months, _MONTHS, first=1), _spelt_out(weekdays, _WEEKDAYS, first=0)])


def _spelt_out(field: str, names: tuple[str, ...], *, first: int) -> str:
    numbers = {key: index for index, name in enumerate(names) for key in (name, str(index + first))}

    def spell(found: re.Match[str]) -> str:
        start, end = numbers.get(found[1], 0), numbers.get(found[2], len(names))
        return ",".join(names[start:] + names[: end + 1]) if start > end else found[0]

    return re.sub(r"\b(\w+)-(\w+)(?=,|$)", spell, field)
