"""A page for each player and bot, and the workshop in which a bot's author enters it for tournaments."""

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from bots.workshop.pages import upload_context
from bots.workshop.queries.bots import get_bot, house_bots
from bots.workshop.queries.readiness import entry_warnings
from bots.workshop.queries.workshop import get_workshop
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.queries.matches import find_matches, show_matches
from games.play.queries.names import house_bot_name
from games.web.pages import account_holder, page
from games.web.reading import read
from sgtmajor.site.pages.losses import player_losses, version_losses
from tournaments.events.access import visible_entries, visible_schedules, visible_tournaments
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import bot_clock

RECENT = 10


@page
def player(request: HttpRequest, id: int) -> HttpResponse:
    found, me = get_object_or_404(Player, pk=id, ban=None), viewer(request)
    if found.handle and not found.is_human:
        return redirect("bot", found.handle)
    if not (found.handle or _is_known_to(me, found)):
        raise Http404
    return render(request, "site/profile.html", _profile(request, found))


def _tournaments_of(player: Player, me: Player | None) -> QuerySet[Tournament]:
    return visible_tournaments(me).filter(
        pk__in=visible_entries(me).filter(player=player).values("tournament")
    )


def _is_known_to(me: Player | None, player: Player) -> bool:
    """Someone with no handle never chose to be public, so they show only to those who see them elsewhere."""
    if _tournaments_of(player, me).exists():
        return True
    if me is None:
        return False
    shared = player.memberships.filter(Q(club__directors=me) | Q(club__members__player=me))
    return me == player or me.is_admin or shared.exists()


@page
def bot(request: HttpRequest, handle: str) -> HttpResponse:
    found = read(request, f"bots/{handle}/")
    rungs = read(request, "ladder/", player=found["player_id"])["results"]
    context = {
        **_profile(request, Player.objects.get(pk=found["player_id"])),
        "bot": found,
        "rung": rungs[0] if rungs else None,
        "versions": read(request, f"bots/{handle}/versions/", limit=RECENT)["results"],
    }
    return render(request, "site/profile.html", context)


def _profile(request: HttpRequest, player: Player) -> dict[str, object]:
    me = viewer(request)
    matches = show_matches(me, find_matches(me, player=player.handle)[:RECENT]) if player.handle else []
    return {
        "player": player,
        "house_names": {handle: house_bot_name(handle) for handle in house_bots()} if player.is_human else {},
        "targets": read(request, f"players/{player.pk}/statistics/")["results"],
        "opponents": read(request, f"players/{player.pk}/head-to-head/")["results"],
        "tournaments": _tournaments_of(player, viewer(request))[:RECENT],
        "matches": matches,
        "friendly": read(request, f"players/{player.pk}/friendly-matches/"),
        "losses": player_losses(request, player),
        "bots": player.owned.exclude(handle=None),
    }


@page
def workshop(request: HttpRequest, handle: str) -> HttpResponse:
    me = account_holder(request)
    found = get_bot(me, handle)
    context, player_id = vars(get_workshop(me, found)) | upload_context(), found.pk
    context["matches"] = show_matches(me, find_matches(me, player=handle, ranked=False)[:8])
    tournaments = visible_tournaments(me).filter(ended_at=None).exclude(kind=Tournament.Kind.PAPER)
    entered = tournaments.filter(entries__player=player_id, entries__withdrawn_at=None)
    schedules = visible_schedules(me).exclude(next_slot=None)
    context |= {
        "losses": version_losses(request, handle),
        "tournaments": entered,
        "schedules": schedules.filter(entrants=player_id),
        "open_tournaments": tournaments.filter(status=Tournament.Status.OPEN).exclude(pk__in=entered)[
            :RECENT
        ],
        "open_schedules": schedules.exclude(entrants=player_id)[:RECENT],
    }
    clocks = {bot_clock(event) for event in (*context["tournaments"], *context["schedules"])}
    context["warnings"] = entry_warnings(found, *min(clocks)) if clocks else []
    return render(request, "site/workshop.html", context)
