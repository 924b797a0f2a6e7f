"""Parts of the pages of arenas, schedules and bots. Each is given what its visitor has already been shown."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest

from bots.review.models.analysis import OwedAnalysis
from bots.review.services.analysis import LUCK
from bots.workshop.models.bot import Bot
from bots.workshop.queries import readiness
from games.accounts.authentication import viewer
from games.web.reading import read, read_all
from tournaments.events.models.event import Competition, Visibility
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import DEFAULT_SCALE
from tournaments.events.services.event_settings import bot_clock
from tournaments.standings.pages.charts import interval_ticks
from tournaments.standings.ranking.intervals import Estimate, gap_between

Document = dict[str, Any]

register = template.Library()

_MOST_COMPARED = 6


@register.filter
def clock(event: Competition) -> str:
    seconds, bank = bot_clock(event)
    return f"{seconds:g} s a move, and a bank of {bank:g} s"


@register.filter
def ladder_ticks(rows: list[tuple[Document, object]]) -> list[tuple[float, float, str]]:
    return interval_ticks([row for row, bar in rows if bar])


@register.inclusion_tag("arenas/parts/entry_notes.html")
def entry_notes(request: HttpRequest, event: Document) -> Document:
    """What an author should know before and after entering, and whom the directors keep out."""
    is_schedule, me = "cron" in event, viewer(request)
    contest = (Schedule if is_schedule else Tournament).objects.get(pk=event["id"])
    route = f"{'schedules' if is_schedule else 'tournaments'}/{contest.pk}/"
    own = Bot.objects.filter(player__owner=me, retired_at=None) if me else Bot.objects.none()
    if isinstance(contest, Schedule):
        entered = set(contest.entrants.values_list("pk", flat=True))
    else:
        entered = set(contest.entries.filter(withdrawn_at=None).values_list("player", flat=True))
    warnings, events = [], [(contest.name, contest.rules)]
    for bot in own.select_related("player", "current"):
        if bot.pk in entered:
            warnings += [(bot, each) for each in readiness.entry_warnings(bot, *bot_clock(contest), events)]
        elif event.get("status", "open") == "open":
            slow = readiness.speed_warning(bot, *bot_clock(contest))
            warnings += [(bot, each) for each in (slow, *readiness.rules_warnings(bot, events)) if each]
    return {
        "contest": contest,
        "route": route,
        "is_arena": is_schedule or event["kind"] == Tournament.Kind.ARENA,
        "members_only": contest.visibility != Visibility.PUBLIC,
        "warnings": warnings,
        "several_own": sum(bot.pk in entered for bot in own) > 1,
        "removed": read_all(request, f"{route}removed/") if event["directing"] else [],
    }


@register.inclusion_tag("arenas/parts/luck_owed.html")
def luck_owed(event: Document | None = None) -> Document:
    """Of a tournament or a season, or else of the ladder."""
    owed = OwedAnalysis.objects.filter(kind=LUCK, match__hidden=False)
    if event is None:
        owed = owed.filter(match__results__rated=True)
    elif "kind" in event:
        owed = OwedAnalysis.objects.filter(kind=LUCK, match__table_match__tournament=event["id"])
    else:
        owed = owed.filter(match__table_match__tournament__season=event["id"])
        if event["visibility"] == Visibility.PUBLIC:
            owed = owed.filter(match__table_match__tournament__visibility=Visibility.PUBLIC)
    return {"matches": owed.distinct().count(), "put_off": not settings.MEASURE_LUCK}


@register.inclusion_tag("arenas/parts/stablemates.html")
def stablemates(event: Document, standings: Document) -> Document:
    """One owner's bots, compared in pairs, since the ladder does not rate their meetings."""
    by_owner = defaultdict(list)
    for row in standings["results"] if event.get("kind") == Tournament.Kind.ARENA else ():
        if row["owner"] and row["adjusted_per_round"] is not None:
            by_owner[row["owner"]].append(row)
    sign = -1 if standings["lowest_wins"] else 1
    pairs = [
        (first, second, gap_between(_estimate(first), _estimate(second)))
        for rows in by_owner.values()
        for first, second in pairwise(sorted(rows, key=lambda row: -sign * row["adjusted_per_round"]))
        if first["player_id"] != second["player_id"]
    ]
    return {
        "pairs": [
            {"first": first, "second": second, "gap": gap, "clear": gap.value > (gap.margin or math.inf)}
            for first, second, gap in pairs[:_MOST_COMPARED]
        ]
    }


def _estimate(row: Document) -> Estimate:
    return Estimate(
        row["adjusted_per_round"], row["interval"] and row["interval"][1] - row["adjusted_per_round"]
    )


@register.inclusion_tag("ladder/parts/version_ratings.html")
def version_ratings(request: HttpRequest, bot: Document) -> Document:
    found = read(request, f"players/{bot.player_id}/ratings/")
    rows = found["results"]
    return {
        "bot": bot,
        "rows": rows,
        "unrated": found["unrated"],
        "any_unrated": any(found["unrated"].values()),
        "names_scale": any(row["scale"] != DEFAULT_SCALE for row in rows),
    }
