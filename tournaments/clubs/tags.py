"""Template tags for a club's directors."""

from typing import Any

from django import template

from games.web.reading import read

register = template.Library()


@register.inclusion_tag("clubs/parts/likely_duplicates.html", takes_context=True)
def likely_duplicates(context: template.RequestContext, club_id: int) -> dict[str, Any]:
    """Show the members who seem to have joined twice, each with a button that merges the two."""
    route = f"clubs/{club_id}/joining-links/duplicates/"
    return {"route": route, "pairs": read(context.request, route)["results"]}
