"""Template tags that bring the daily deal and challenges to other features' pages."""

from django import template
from django.http import HttpRequest

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.queries.matches import ShownMatch
from tournaments.daily import deal
from tournaments.daily.models import Attempt, Challenge
from tournaments.daily.pages.charts import strength_chart
from tournaments.daily.queries.days import NOT_STARTED, is_listed, own_attempt
from tournaments.daily.queries.strength import strength_by_day
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.intervals import gap_between

RUNGS = 10

register = template.Library()


@register.simple_tag
def daily_status(request: HttpRequest) -> str:
    attempt = own_attempt(viewer(request), deal.today())
    return attempt.outcome()[0] if attempt else NOT_STARTED


@register.inclusion_tag("daily/parts/same_cards.html")
def same_cards(request: HttpRequest, match: ShownMatch) -> dict[str, object]:
    """Render the links from the viewer's match against house bots to its results, or to a challenge."""
    me = viewer(request)
    players = [
        seat.player for seat in match.seats if not seat.player or seat.player.kind != Player.Kind.HOUSE
    ]
    if not (me and len(players) == 1 and players[0] and me.speaks_for(players[0])):
        return {}
    attempt = Attempt.objects.filter(match=match.id).select_related("day").first()
    return {
        "match": match,
        "date": attempt and attempt.day_id,
        "answered": Challenge.objects.filter(answers=match.id).first(),
        "may_send": attempt is None or attempt.day.has_ended,
    }


@register.inclusion_tag("daily/parts/strength.html")
def daily_strength(request: HttpRequest, player: Player) -> dict[str, object]:
    days = strength_by_day(viewer(request), player)
    if not days:
        return {}
    now = days[-1].estimate
    rungs: list[tuple[Row, bool | None]] = []
    for row in ladder_rows(deal.RULES.preset):
        if row.estimate and (
            row.player.kind == Player.Kind.HOUSE or (not row.provisional and len(rungs) < RUNGS)
        ):
            gap = gap_between(now, row.estimate)
            is_clear = gap.margin is not None and gap.value > gap.margin
            rungs.append((row, now.value > row.estimate.value if is_clear else None))
    return {
        "player": player,
        "latest": days[-1],
        "chart": strength_chart(days),
        "rungs": rungs,
        "is_private": not is_listed(player),
    }
