"""Short standings for use elsewhere: on paper, in a group chat and in another site's frame."""

from collections import Counter
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.pages import page
from games.web.refusals import RefusalError
from games.web.tags import signed
from tournaments.events.queries.seasons import SeasonInfo, get_season
from tournaments.events.queries.tournaments import TournamentInfo, get_tournament
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.visible import get_standings
from tournaments.standings.ranking.sums import Sums

_FRAMEABLE = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors *"
_REFRESH_SECONDS = 60


@dataclass(frozen=True)
class BriefRow:
    place: int | None
    player_id: int
    name: str
    figure: str
    """The score, as it is written."""
    sums: Sums


def brief_rows(standings: Standings) -> list[BriefRow]:
    """Return a short row for each entrant who has played. Players who share a name get their numbers."""
    rows = [row for row in standings if row.score is not None and not row.filler]
    names = Counter(row.player.name for row in rows)
    has_plus = not standings.method.by_placing and standings.method.sign > 0
    return [
        BriefRow(
            place=row.place,
            player_id=row.player.pk,
            name=f"{row.player.name} ({row.number})"
            if row.number and (row.has_namesake or names[row.player.name] > 1)
            else row.player.name,
            figure=signed(row.score) if has_plus else signed(row.score).lstrip("+"),
            sums=row.sums,
        )
        for row in rows
    ]


def route_of(event: TournamentInfo | SeasonInfo) -> str:
    return f"{'seasons' if isinstance(event, SeasonInfo) else 'tournaments'}/{event.id}/"


@page
def printed(request: HttpRequest, id: int, kind: str) -> HttpResponse:
    return render(request, "standings/printed.html", _context(viewer(request), kind, id))


@require_safe
@xframe_options_exempt
def framed(request: HttpRequest, id: int, kind: str) -> HttpResponse:
    """Show the one page that other sites may frame. It has a stranger's view, and no script or form."""
    try:
        context, status = _context(None, kind, id), 200
    except RefusalError as refusal:
        context, status = {}, refusal.status
    headers = {
        "Content-Security-Policy": _FRAMEABLE,
        "Refresh": str(_REFRESH_SECONDS),
        "Cache-Control": "no-cache",
    }
    return HttpResponse(render_to_string("standings/framed.html", context), status=status, headers=headers)


def _context(viewer: Player | None, kind: str, id: int) -> dict[str, object]:
    event = get_season(viewer, id) if kind == "seasons" else get_tournament(viewer, id)
    standings = get_standings(viewer, event.model)
    return {
        "event": event,
        "route": route_of(event),
        "rows": brief_rows(standings),
        "is_season": kind == "seasons",
        "by_placing": standings.method.by_placing,
    }
