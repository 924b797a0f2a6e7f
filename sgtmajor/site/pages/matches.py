"""A match's page is its lobby, its table or its score pad, as the match requires."""

from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.pages import house_bots
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.paper.pages.pad import Pad
from games.paper.pages.sharing import sharing_of
from games.play.access import match_access
from games.play.api.serializers import MatchSerializer
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.pages.seats import Document, level_name, seat_names
from games.play.queries.matches import belonging_to, find_matches, show_match, show_matches
from games.play.queries.shared_deals import dealt_elsewhere
from games.play.services.seats import invited_seat
from games.web.pages import number_in, page, paginate
from games.web.reading import read
from games.web.refusals import InvalidError
from tournaments.nights.pages.tables import online_sitting_of


@page
def matches(request: HttpRequest) -> HttpResponse:
    me, show = viewer(request), request.GET.get("show", "all")
    tournament = number_in(request, "tournament")
    if request.GET.get("tournament") and not tournament:
        raise InvalidError("A tournament's id is a whole number, from 1 up.", code="invalid")
    player = request.GET.get("player", "").strip()
    if "\0" in player:
        raise InvalidError("Null characters are not allowed.", code="invalid")
    status = show if show in (Match.Status.PLAYING, Match.Status.FINISHED) else None
    found = find_matches(me, player=player, tournament=tournament, status=status)
    if show == "mine":
        if me is None:
            return redirect_to_login(request.get_full_path())
        found = found.filter(belonging_to(me))
    listing = paginate(request, found).convert(lambda rows: show_matches(me, rows))
    return render(request, "play/matches.html", {"listing": listing, "show": show})


@page
def new_match(request: HttpRequest) -> HttpResponse:
    levels = [(handle, level_name(handle)) for handle in house_bots()]
    return render(request, "driving/new_match.html", {"house_bots": levels})


@page
def new_paper_match(request: HttpRequest) -> HttpResponse:
    return render(request, "paper/new_paper_match.html")


@page
def match(request: HttpRequest, id: UUID) -> HttpResponse:
    me = viewer(request)
    seats = list(Seat.objects.filter(match=id, match__status=Match.Status.WAITING))
    invitation = request.GET.get("invitation", "")
    invited = invited_seat(seats, invitation)
    # From the database, since a match that hides its players hides the visitor's own seat too.
    own_seat = Seat.objects.filter(match=id, player=me).first() if me else None
    if invitation and not (invited or own_seat):
        return _spent_invitation(request, id, invitation)
    if invited:  # An invitation is its own permission to see a private match.
        context = {"request": request}
        document = MatchSerializer(show_match(me, invited.match), context=context).data
    else:
        document = read(request, f"matches/{id}/")
    is_host = me is not None and Match.objects.filter(pk=id, created_by=me).exists()
    shown: Document = {
        "match": document,
        "own_seat": own_seat,
        "is_host": is_host,
        "names": seat_names(document),
    }
    if document["kind"] == Match.Kind.PAPER:
        return _paper_match(request, shown)
    series = read(request, f"matches/{id}/rematch/") if not (invited or document["ranked"]) else None
    if Match.objects.filter(pk=id, pruned_at__isnull=False).exists():
        return render(request, "play/pruned_match.html", shown)
    if document["version"] == 0:
        own_bots = [seat for seat in seats if me and seat.player and seat.player.owner_id == me.pk]
        lobby = {
            "invited": invited,
            "asked": not own_seat.accepted if own_seat else invited is not None,
            "own_bots": own_bots,
            "clock": _clock_words(document["seconds_per_move"]),
            "series": series,
        }
        return render(request, "play/lobby.html", shown | lobby)
    if document["ranked"] and Match.objects.filter(dealt_elsewhere(), pk=id).exists():
        return render(request, "play/shared_deal.html", shown)
    sitting = online_sitting_of(id) if document["ranked"] else None
    setup = _table_setup(document, own_seat) | {"series": series}
    return render(request, "play/table.html", shown | {"setup": setup, "night_sitting": sitting})


def _spent_invitation(request: HttpRequest, id: UUID, invitation: str) -> HttpResponse:
    """Only someone with a true invitation learns what became of a private match."""
    issued = Seat.objects.filter(Q(invitation=invitation) | Q(used_invitation=invitation), match=id).first()
    visible = match_access(viewer(request)).matches().filter(pk=id).exists()
    shown: Document = {"may_watch": visible}
    if issued and issued.match.status == Match.Status.ABANDONED:
        shown = {"fate": "called off", "reason": issued.match.end_reason}
    elif issued:
        shown |= {"fate": "used", "ended": issued.match.has_ended}
    return render(request, "play/invitation_gone.html", shown, status=200 if issued or visible else 404)


def _clock_words(seconds: float | None) -> str:
    if seconds is None:
        return "no clock"
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, length = next((each for each in units if seconds % each[1] == 0), ("second", 1))
    return f"{seconds / length:g} {unit}{'' if seconds == length else 's'} a move"


def _table_setup(match: Document, own_seat: Seat | None) -> Document:
    names = seat_names(match)
    kinds = [seat["player"] and seat["player"]["kind"] for seat in match["seats"]]
    if own_seat:
        names[own_seat.index] = "You"
    return {
        "match": match,
        "names": names,
        "seat": own_seat.index if own_seat else None,
        "hints": kinds.count(Player.Kind.HOUSE) == 2 and not match["ranked"],
    }


def _paper_match(request: HttpRequest, shown: Document) -> HttpResponse:
    match = shown["match"]
    if match["ranked"]:
        record = read(request, f"matches/{match['id']}/record/") if match["winners"] else None
        return render(request, "paper/paper_result.html", shown | {"record": record})
    route = f"paper-matches/{match['id']}/"
    scorecard = read(request, route)
    writable = bool(scorecard["key"]) and match["status"] != Match.Status.ABANDONED
    pad = Pad(route, match["rules"], shown["names"], scorecard, scorecard["revision"], writable)
    return render(
        request, "paper/paper_match.html", shown | {"pad": pad, "sharing": sharing_of(request, scorecard)}
    )
