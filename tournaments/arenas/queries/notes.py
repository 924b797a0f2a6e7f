"""What an arena's page tells authors and directors besides its entries and standings."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import QuerySet

from bots.review.models.analysis import OwedAnalysis
from bots.review.services.analysis import LUCK
from bots.workshop.models.bot import Bot
from bots.workshop.queries import readiness
from games.accounts.models import Player
from tournaments.events.access import directs
from tournaments.events.models.event import Competition, Visibility
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import bot_clock
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.intervals import Estimate, gap_between


@dataclass(frozen=True)
class Lead:
    first: Row
    second: Row
    gap: Estimate

    @property
    def is_clear(self) -> bool:
        return self.gap.value > (self.gap.margin or math.inf)


def warnings_for(viewer: Player | None, event: Tournament | Schedule) -> list[tuple[Bot, str]]:
    """Return warnings about the viewer's bots that are entered, or that could be entered."""
    if viewer is None:
        return []
    if isinstance(event, Schedule):
        entered, is_open = set(event.entrants.values_list("pk", flat=True)), True
    else:
        entered = set(event.entries.filter(withdrawn_at=None).values_list("player", flat=True))
        is_open = event.status == Tournament.Status.OPEN
    own = Bot.objects.filter(player__owner=viewer, retired_at=None).select_related("player", "current")
    warnings, events = [], [(event.name, event.rules)]
    for bot in own:
        if bot.pk in entered:
            warnings += [(bot, each) for each in readiness.entry_warnings(bot, *bot_clock(event), events)]
        elif is_open:
            slow = readiness.speed_warning(bot, *bot_clock(event))
            warnings += [(bot, each) for each in (slow, *readiness.rules_warnings(bot, events)) if each]
    return warnings


def removed_bots(viewer: Player | None, event: Competition) -> QuerySet[Player]:
    """Return the bots that a director has removed and keeps out.

    The list is empty for anyone but a director.
    """
    removed = event.removed.exclude(is_deleted=True).order_by("pk")
    return removed if directs(viewer, event) else removed.none()


def count_unmeasured_luck(event: Tournament | Season) -> int:
    """Count the matches whose luck is still to be measured."""
    waiting = OwedAnalysis.objects.filter(kind=LUCK)
    if isinstance(event, Tournament):
        waiting = waiting.filter(match__table_match__tournament=event)
    else:
        waiting = waiting.filter(match__hidden=False, match__table_match__tournament__season=event)
        if event.visibility == Visibility.PUBLIC:
            waiting = waiting.filter(match__table_match__tournament__visibility=Visibility.PUBLIC)
    return waiting.distinct().count()


def same_owner_leads(standings: Standings) -> list[Lead]:
    """Return each bot's lead over the next best bot of the same owner."""
    by_owner = defaultdict(list)
    for row in standings:
        if row.player.owner and row.player.owner.handle and row.estimate:
            by_owner[row.player.owner_id].append((row, row.estimate))
    return [
        Lead(first, second, gap_between(ahead, behind))
        for rows in by_owner.values()
        for (first, ahead), (second, behind) in pairwise(
            sorted(rows, key=lambda each: -standings.method.sign * each[1].value)
        )
        if first.player != second.player
    ]
