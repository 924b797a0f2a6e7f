"""Template tags for the pages of arenas and schedules."""

from django import template
from django.conf import settings
from django.http import HttpRequest

from games.accounts.authentication import viewer
from tournaments.arenas.queries import notes
from tournaments.arenas.queries.schedules import ScheduleInfo
from tournaments.contests.queries.forecast import seconds_left
from tournaments.events.models.event import Competition
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.events.services.event_settings import bot_clock
from tournaments.standings.queries.events import Standings

register = template.Library()
register.filter(seconds_left)

_MOST_COMPARED = 6


@register.filter
def clock(event: Competition) -> str:
    seconds, bank = bot_clock(event)
    return f"{seconds:g} s a move, and a bank of {bank:g} s"


@register.inclusion_tag("arenas/parts/entry_notes.html")
def entry_notes(request: HttpRequest, event: TournamentInfo | ScheduleInfo) -> dict[str, object]:
    """Show what an author should know about entering, and whom the directors keep out."""
    return {
        "contest": event.model,
        "route": f"{'schedules' if isinstance(event, ScheduleInfo) else 'tournaments'}/{event.id}/",
        "is_arena": isinstance(event, ScheduleInfo) or event.is_arena,
        "warnings": notes.warnings_for(viewer(request), event.model),
        "removed": notes.removed_bots(viewer(request), event.model),
    }


@register.inclusion_tag("arenas/parts/unmeasured_luck.html")
def unmeasured_luck(event: Tournament | Season) -> dict[str, object]:
    return {"matches": notes.count_unmeasured_luck(event), "put_off": not settings.MEASURE_LUCK}


@register.inclusion_tag("arenas/parts/same_owner_leads.html")
def same_owner_leads(event: Tournament | Season, standings: Standings) -> dict[str, object]:
    is_arena = isinstance(event, Tournament) and event.is_arena
    return {"pairs": notes.same_owner_leads(standings)[:_MOST_COMPARED] if is_arena else []}
