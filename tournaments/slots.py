"""When a cron expression next falls due."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from games.refusals import InvalidError

_FIELDS = 5
_EXAMPLE = 'Give minute, hour, day, month and weekday, such as "30 19 * * fri".'

_time_zones = cache(available_timezones)


def next_slot(cron: str, time_zone: str, *, after: datetime) -> datetime:
    """A time of day that a clock change skips or repeats falls due once."""
    if time_zone not in _time_zones():
        detail = 'There is no such time zone. Give one such as "Europe/London".'
        raise InvalidError(detail, code="bad_time_zone", attr="time_zone")
    try:
        if len(cron.split()) != _FIELDS:
            raise CronSimError("It needs five fields")
        slots = (slot.astimezone(UTC) for slot in CronSim(cron, after.astimezone(ZoneInfo(time_zone))))
        # From within a repeated hour, the first slot offered may be the one that has already passed.
        return next(slot for slot in slots if slot > after)
    except (CronSimError, ValueError) as error:
        raise InvalidError(f"{error}. {_EXAMPLE}", code="bad_cron", attr="cron") from error
    except StopIteration as error:
        raise InvalidError(f"That time never comes. {_EXAMPLE}", code="bad_cron", attr="cron") from error
