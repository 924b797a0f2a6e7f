"""The list of matches, and a match's page: its lobby, its table or its score pad."""

from uuid import UUID

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.paper.pages.matches import paper_match
from games.play.access import match_access
from games.play.api.serializers import MatchSerializer, RunningScoreSerializer
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.invitations import invitation_fate, open_seat_for
from games.play.queries.matches import (
    ShownMatch,
    awaiting,
    belonging_to,
    find_matches,
    get_match,
    own_seat_in,
    show_match,
    show_matches,
    worth_listing,
)
from games.play.queries.series import RunningScore, running_score
from games.play.queries.shared_deals import is_dealt_elsewhere
from games.play.services import reminders
from games.web.pages import PAGE_SIZE, Page, origin_of, page, paginate
from games.web.refusals import InvalidError


class _FilterForm(forms.Form):
    player = forms.CharField(required=False)
    tournament = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


@page
def matches(request: HttpRequest) -> HttpResponse:
    me, show, form = viewer(request), request.GET.get("show", "all"), _FilterForm(request.GET)
    if not form.is_valid():
        raise InvalidError(str(next(iter(form.errors.values()))[0]), code="invalid")
    status = show if show in (Match.Status.PLAYING, Match.Status.FINISHED) else None
    found = find_matches(me, status=status, **form.cleaned_data)
    if show == "mine":
        if me is None:
            return redirect_to_login(request.get_full_path())
        found = found.filter(belonging_to(me))
    listing = _own_turns_first(request, found.filter(worth_listing(me)))
    return render(request, "play/matches.html", {"listing": listing, "show": show})


def _own_turns_first(request: HttpRequest, found: QuerySet[Match]) -> Page[ShownMatch]:
    me = viewer(request)
    listing = paginate(request, found.exclude(awaiting=me) if me else found)
    turns = (found & awaiting(me))[:PAGE_SIZE] if me and not listing.previous else ()
    return listing.convert(lambda rows: show_matches(me, [*turns, *rows]))


@page
def match(request: HttpRequest, id: UUID) -> HttpResponse:
    me, invitation = viewer(request), request.GET.get("invitation", "")
    own_seat, invited = own_seat_in(me, id), open_seat_for(id, invitation)
    if invitation and not (invited or own_seat):
        fate = invitation_fate(me, id, invitation)
        status = 200 if fate.was_issued or fate.may_watch else 404
        return render(request, "play/invitation_gone.html", {"fate": fate}, status=status)
    # Whoever holds an invitation may see the match, even if it is private.
    stored = invited.match if invited else get_match(me, id)
    if me:
        reminders.note_looking(stored, me)
    shown = show_match(me, stored)
    context = {"match": shown, "names": shown.names, "own_seat": own_seat, "is_host": shown.viewer_is_host}
    if shown.kind == Match.Kind.PAPER:
        return paper_match(request, stored, shown, context)
    if shown.is_pruned:
        return render(request, "play/pruned_match.html", context)
    series = None if invited or shown.ranked else running_score(me, stored)
    if shown.version == 0:
        may_sit = invited is not None or match_access(me).open_seats().filter(match=stored).exists()
        lobby = {
            "invited": invited,
            "asked": not own_seat.accepted if own_seat else may_sit,
            "own_bots": stored.seats.filter(player__owner=me, borrowed=False).select_related("player")
            if me
            else [],
            "clock": _describe_clock(shown.seconds_per_move),
            "series": series,
            "origin": origin_of(request),
        }
        return render(request, "play/lobby.html", context | lobby)
    if is_dealt_elsewhere(stored) and not (stored.is_sealed and own_seat):
        return render(request, "play/shared_deal.html", context)
    setup = _table_setup(request, shown, own_seat, series)
    return render(request, "play/table.html", context | {"setup": setup})


def _describe_clock(seconds: float | None) -> str:
    if seconds is None:
        return "no clock"
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, length = next((each for each in units if seconds % each[1] == 0), ("second", 1))
    return f"{seconds / length:g} {unit}{'' if seconds == length else 's'} a move"


def _table_setup(
    request: HttpRequest, match: ShownMatch, own_seat: Seat | None, series: RunningScore | None
) -> dict[str, object]:
    """Return the JSON that table/play.js starts from. The script later refreshes it from the API."""
    names = match.names
    if own_seat:
        names[own_seat.index] = "You"
    house_bots = [seat for seat in match.seats if seat.player and seat.player.kind == Player.Kind.HOUSE]
    return {
        "match": MatchSerializer(match, context={"request": request}).data,
        "names": names,
        "seat": own_seat.index if own_seat else None,
        "hints": len(house_bots) == 2 and not match.ranked and not match.sealed_until,
        "series": series and RunningScoreSerializer(series).data,
    }
