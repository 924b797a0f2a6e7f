"""What a bot's owner can read of its play: calls, faults and timings."""

import statistics
from dataclasses import dataclass

from django.db.models import F, QuerySet

from bots.kinds.answers import OK
from bots.workshop.access import check_owns, readable_logs
from bots.workshop.models.bot import Bot
from bots.workshop.models.log import CALLS_KEPT, Call
from games.accounts.models import Player
from games.play.models.seat import Fault
from games.web.refusals import NotFoundError


@dataclass(frozen=True)
class Timings:
    calls: int = 0
    median_ms: int | None = None
    p95_ms: int | None = None
    max_ms: int | None = None


def list_calls(viewer: Player | None, bot: Bot, *, only_failed: bool = False) -> QuerySet[Call]:
    calls = bot.calls.filter(readable_logs(viewer, bot, "match__")).select_related("version")
    return calls.exclude(verdict=OK) if only_failed else calls


def get_call(viewer: Player | None, bot: Bot, pk: int) -> Call:
    call = list_calls(viewer, bot).filter(pk=pk).first()
    if call is None:
        raise NotFoundError
    return call


def list_faults(viewer: Player | None, bot: Bot) -> QuerySet[Fault]:
    """Return the bot's faults, each annotated with its `match` id, its `round` and its `bot_version`."""
    faults = Fault.objects.filter(readable_logs(viewer, bot, "seat__match__"), seat__player=bot.player)
    return faults.filter(seat__borrowed=False).annotate(
        match=F("seat__match"), round=F("round_number"), bot_version=F("seat__pin__version__number")
    )


def timings(viewer: Player | None, bot: Bot) -> Timings:
    """Return how long the current version's logged moves took. Anyone but the owner is refused."""
    check_owns(bot, by=viewer)
    times = sorted(bot.current.move_times_ms(CALLS_KEPT)) if bot.current else []
    if not times:
        return Timings()
    return Timings(len(times), round(statistics.median(times)), times[len(times) * 95 // 100], times[-1])
