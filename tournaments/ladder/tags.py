"""Template tags that show ratings."""

from django import template

from bots.house.registry import HOUSE_BOTS
from tournaments.ladder.rating.pairing import PLACE_MARGIN, PLACE_MATCHES, earns_place
from tournaments.ladder.terms import ANCHOR
from tournaments.standings.pages.charts import Bar, interval_ticks
from tournaments.standings.queries.rows import Row

register = template.Library()


@register.filter
def ladder_ticks(rows: list[tuple[Row, Bar | None]]) -> list[tuple[float, float, str]]:
    return interval_ticks([row for row, bar in rows if bar])


@register.filter
def is_anchor(row: Row) -> bool:
    return row.player.handle == ANCHOR


@register.filter
def why_unplaced(row: Row) -> str:
    if (house_bot := HOUSE_BOTS.get(str(row.player.handle))) and house_bot.unavailable():
        return "Not installed on this site"
    if earns_place(row.estimate, row.sums.matches):
        return "Its place lapsed, and needs further matches"
    if row.sums.matches < PLACE_MATCHES:
        return f"{row.sums.matches} of the {PLACE_MATCHES} matches needed"
    return f"Not yet known to within ±{PLACE_MARGIN}"
