"""Short standings for use elsewhere: on paper, in a group chat and in another site's frame."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.pages import page
from games.web.refusals import ConflictError, RefusalError
from games.web.tags import signed
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.seasons import SeasonInfo, get_season
from tournaments.events.queries.tournaments import TournamentInfo, get_tournament
from tournaments.standings.pages.pictures import Line, Picture, draw_png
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
    is_finalist: bool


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
            is_finalist=row.player.pk in standings.finalists,
        )
        for row in rows
    ]


def final_note(rows: Sequence[BriefRow]) -> str:
    """Return a sentence that explains an order that the points may contradict, or nothing."""
    count = sum(row.is_finalist for row in rows)
    return f"A final decided the first {count} places." if count else ""


def picture_of(name: str, standings: Standings, *, is_season: bool) -> Picture:
    rows = brief_rows(standings)
    lines = [Line(row.place, row.name, row.figure) for row in rows if row.place]
    method = standings.method
    unit = "Points per round" if method.adjusted else "Placing points" if method.by_placing else "Points"
    note = f"{unit} at Sergeant Major. {final_note(rows)}" if lines else "Nobody has a place yet."
    return Picture.of(name, lines, note, podium=not is_season)


def picture_response(viewer: Player | None, event: Tournament | Season) -> HttpResponse:
    drawing = picture_of(event.name, get_standings(viewer, event), is_season=isinstance(event, Season))
    if not drawing.can_be_drawn:
        detail = "A name here has letters that the picture cannot show. Copy the results as text instead."
        raise ConflictError(detail, code="cannot_draw")
    disposition = content_disposition_header(
        False, f"{slugify(event.name, allow_unicode=True) or 'results'}.png"
    )
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-cache"}
    return HttpResponse(draw_png(drawing), content_type="image/png", headers=headers)


@page
def picture(request: HttpRequest, id: int, kind: str) -> HttpResponse:
    me = viewer(request)
    return picture_response(me, (get_season(me, id) if kind == "seasons" else get_tournament(me, id)).model)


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
    rows = brief_rows(standings)
    return {
        "event": event,
        "route": route_of(event),
        "rows": rows,
        "final_note": final_note(rows),
        "is_season": kind == "seasons",
        "by_placing": standings.method.by_placing,
    }
