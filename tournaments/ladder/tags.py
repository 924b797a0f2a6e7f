"""Template tags that show ratings."""

from django import template
from django.http import HttpRequest

from bots.workshop.queries.bots import BotDetails
from games.accounts.authentication import viewer
from games.accounts.models import Player
from tournaments.events.scales import DEFAULT_SCALE
from tournaments.ladder.queries.versions import bot_ratings
from tournaments.standings.pages.charts import Bar, interval_ticks
from tournaments.standings.queries.rows import Row

register = template.Library()


@register.filter
def ladder_ticks(rows: list[tuple[Row, Bar | None]]) -> list[tuple[float, float, str]]:
    return interval_ticks([row for row, bar in rows if bar])


@register.inclusion_tag("ladder/parts/version_ratings.html")
def version_ratings(request: HttpRequest, bot: BotDetails) -> dict[str, object]:
    ratings = bot_ratings(viewer(request), Player(pk=bot.player_id))
    return {
        "rows": ratings.versions,
        "unrated": ratings.unrated,
        "any_unrated": any(ratings.unrated.values()),
        "names_scale": any(row.scale != DEFAULT_SCALE for row in ratings.versions),
    }
