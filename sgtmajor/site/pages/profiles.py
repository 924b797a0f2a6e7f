"""The public page of each player and bot."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bots.review.queries import losses_of_player
from bots.workshop.queries.bots import (
    describe_bot,
    get_bot,
    house_bots,
    own_bots,
    sparring_partners,
    visible_versions,
)
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.queries.friendly import friendly_figures
from games.play.queries.matches import find_matches, show_matches, worth_listing
from games.play.queries.names import house_bot_name
from games.web.pages import page
from sgtmajor.site.pages.goals import goal_of, preset_in, rating_chart
from sgtmajor.site.pages.losses import loss_chart
from sgtmajor.site.queries import get_player, tournaments_of
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.standings.queries.players import head_to_head, tricks_by_target

RECENT = 10


@page
def player(request: HttpRequest, id: int) -> HttpResponse:
    me = viewer(request)
    found = get_player(me, id)
    if found.handle and not found.is_human:
        return redirect("bot", found.handle)
    context = _profile(me, found)
    if found.is_human:
        context["house_names"] = {handle: house_bot_name(handle) for handle in house_bots()}
        losses = losses_of_player(me, found)
        if losses["rounds"]:
            context |= {"losses": losses, "chart": loss_chart(losses)}
    return render(request, "site/profile.html", context)


@page
def bot(request: HttpRequest, handle: str) -> HttpResponse:
    me = viewer(request)
    found = get_bot(me, handle)
    context = {
        **_profile(me, found.player),
        "bot": describe_bot(me, found),
        "versions": visible_versions(me, found).values("number", "label", "created_at")[:RECENT],
        "anyone_may_play": handle in house_bots() or sparring_partners().filter(pk=found.pk).exists(),
        "challengers": [
            each for each in own_bots(me) if each.status != "retired" and each.player_id != found.pk
        ],
    }
    if found.current:
        preset = preset_in(request)
        context |= {"goal": goal_of(me, found, preset), "ratings": rating_chart(found, preset)}
    else:
        context["ladder_row"] = next(iter(ladder_rows(player=found.pk)), None)
    return render(request, "site/profile.html", context)


def _profile(me: Player | None, player: Player) -> dict[str, object]:
    matches = (
        find_matches(me, player=player.handle).filter(worth_listing(me))[:RECENT] if player.handle else ()
    )
    return {
        "player": player,
        "targets": tricks_by_target(me, player),
        "opponents": head_to_head(me, player),
        "tournaments": tournaments_of(me, player)[:RECENT],
        "matches": show_matches(me, matches),
        "friendly": friendly_figures(me, player),
        "bots": player.owned.exclude(is_deleted=True),
    }
