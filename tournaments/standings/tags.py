"""Template filters for tables of standings."""

from django import template

from games.accounts.models import Player
from tournaments.standings.ranking.order import PLACES

register = template.Library()


@register.filter
def rounded(number: float) -> float:
    """Return a sum without the tiny error that adding floats leaves, so that a whole number shows as one."""
    return round(number, PLACES)


@register.filter(is_safe=True)
def mark_own_row(html: str, player: Player | None) -> str:
    """Highlight a player's row in standings that are already rendered.

    Many viewers can therefore share one rendering.
    """
    row = f'<tr data-player="{player.pk}"' if player else ""
    return html.replace(row, f'{row} class="own"') if row else html
