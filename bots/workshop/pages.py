"""The bot author's pages."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from bots.house.registry import HOUSE_BOTS
from bots.sandbox import limits
from bots.workshop.models.bot import Bot
from bots.workshop.services import uploads
from bots.workshop.services.checks import usual_clock
from games.accounts.authentication import viewer
from games.play.queries.matches import find_matches, show_matches
from games.web.pages import account_holder, page
from games.web.reading import read, read_all, read_page

RECENT = 8


def house_bots() -> list[str]:
    """The handles of those that can play here, weakest first."""
    return [handle for handle, house_bot in HOUSE_BOTS.items() if not house_bot.unavailable()]


@page
def bots(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    mine = read_all(request, "bots/", mine=True) if me and me.has_account else []
    return render(
        request,
        "workshop/bots.html",
        {"listing": read_page(request, "bots/"), "mine": mine} | _upload_context(),
    )


@page
def new_bot(request: HttpRequest) -> HttpResponse:
    account_holder(request)
    return render(request, "workshop/new_bot.html", _upload_context())


@page
def upload_bot(request: HttpRequest) -> HttpResponse:
    account_holder(request)
    return render(request, "workshop/upload/new.html", _upload_context())


def _upload_context() -> dict[str, Any]:
    return {"uploads": settings.UPLOADS, "sandbox": limits}


def workshop_context(request: HttpRequest, handle: str) -> dict[str, Any]:
    """What a bot's owner works with."""
    route = f"bots/{handle}/"
    checks = read(request, f"{route}checks/", limit=RECENT)["results"]
    bot = read(request, route)
    others = [each for each in read_all(request, "bots/", mine=True) if each["status"] != "retired"]
    versions = read(request, f"{route}versions/", limit=RECENT)["results"]
    shown = (bot["version"], versions[0]["number"])
    return {
        "bot": bot,
        "newest": versions[0],
        "check": next((check for check in checks if check["bot_version"] in shown), None),
        "usual_clock": usual_clock(Bot.objects.get(pk=bot["player_id"])),
        "own_others": [each["handle"] for each in others if each["handle"] != bot["handle"]],
        "timings": read(request, f"{route}timings/"),
        "versions": versions,
        "faults": read(request, f"{route}faults/", limit=RECENT)["results"],
        "matches": show_matches(
            viewer(request), find_matches(viewer(request), player=handle, ranked=False)[:RECENT]
        ),
        "house_bots": house_bots(),
        "source": uploads.editable_source(handle, by=account_holder(request)),
        **_upload_context(),
    }


@page
def calls(request: HttpRequest, handle: str) -> HttpResponse:
    listing = read_page(request, f"bots/{handle}/calls/", failed=request.GET.get("failed"))
    return render(
        request, "workshop/calls.html", {"bot": read(request, f"bots/{handle}/"), "listing": listing}
    )


urlpatterns = [
    path("bots/", bots, name="bots"),
    # Not under bots/, where `new` could be a handle.
    path("register-bot/", new_bot, name="new-bot"),
    path("upload-bot/", upload_bot, name="upload-bot"),
    path("bots/<slug:handle>/calls/", calls, name="bot-calls"),
]
