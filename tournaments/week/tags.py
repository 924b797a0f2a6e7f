"""Template tags that put a member's next night, and who is coming, on other features' pages."""

from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest

from games.accounts.authentication import viewer
from tournaments.events.access import ClubAccess
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.week.queries.own_clubs import memberships_of, next_night_of, own_part_in
from tournaments.week.queries.replies import get_replies

register = template.Library()
register.filter(ordinal)


@register.filter
def hours(minutes: int) -> str:
    """Format a length to the nearest quarter of an hour, as length.js does."""
    whole, quarters = divmod(max(1, (minutes + 7) // 15), 4)
    if not whole:
        return f"{15 * quarters} minutes"
    return f"{whole}{('', '¼', '½', '¾')[quarters]} hour{'s' * (whole + quarters > 1)}"


@register.inclusion_tag("week/parts/own_clubs.html")
def own_next_nights(request: HttpRequest) -> dict[str, Any]:
    """Show each of the visitor's clubs, with its next night."""
    me = viewer(request)
    if me is None:
        return {}
    return {"memberships": [(each, next_night_of(me, each.club_id)) for each in memberships_of(me)]}


@register.simple_tag
def who_is_coming(request: HttpRequest, night: TournamentInfo) -> dict[str, Any]:
    """Return a club night's `replies`, and a member's `own` part in the night.

    Anyone outside the club gets nothing.
    """
    me = viewer(request)
    if not (me and night.club and not night.is_arena and ClubAccess(me).is_inside_club(night.club)):
        return {}
    replies = get_replies(me, night.model)
    return {"replies": replies, "own": own_part_in(me, night) if replies.may_answer else None}
