"""Template tags that put a night's news on a match's page."""

from uuid import UUID

from django import template

from tournaments.events.models.sitting import Sitting
from tournaments.events.models.tournament import Tournament

register = template.Library()


@register.inclusion_tag("nights/parts/next_sitting.html")
def next_sitting(match_id: UUID) -> dict[str, Sitting | None]:
    """Show what follows a match at an online night. The visitor must be allowed to see the match."""
    sittings = Sitting.objects.filter(
        tables__table_matches__match=match_id, tournament__kind=Tournament.Kind.ONLINE
    )
    return {"night_sitting": sittings.select_related("tournament").first()}
