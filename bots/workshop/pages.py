"""The bot author's pages."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from bots.sandbox import limits
from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Call
from bots.workshop.queries.bots import describe_bot, describe_bots, get_bot, own_bots, visible_bots
from bots.workshop.queries.logs import list_calls
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.pages import Page, account_holder, page, paginate


@page
def bots(request: HttpRequest) -> HttpResponse:
    me = viewer(request)
    listing = paginate(request, visible_bots(me)).convert(lambda rows: describe_bots(me, rows))
    return render(
        request, "workshop/bots.html", {"listing": listing, "mine": own_bots(me)} | upload_context()
    )


@page
def new_bot(request: HttpRequest) -> HttpResponse:
    account_holder(request)
    return render(request, "workshop/new_bot.html", upload_context())


@page
def upload_bot(request: HttpRequest) -> HttpResponse:
    account_holder(request)
    return render(request, "workshop/upload/new.html", upload_context())


def upload_context() -> dict[str, object]:
    return {"uploads": settings.UPLOADS, "sandbox": limits}


def page_of_calls(request: HttpRequest, me: Player, bot: Bot) -> Page[Call]:
    failed = request.GET.get("failed", "").lower() in ("true", "1")
    return paginate(request, list_calls(me, bot, only_failed=failed))


@page
def calls(request: HttpRequest, handle: str) -> HttpResponse:
    """Show the call log on a page of its own, which a contest's directors may read."""
    me = account_holder(request)
    bot = get_bot(me, handle)
    context = {"bot": describe_bot(me, bot), "listing": page_of_calls(request, me, bot)}
    return render(request, "workshop/calls.html", context)


urlpatterns = [
    path("bots/", bots, name="bots"),
    # This path is not under bots/, where `new` could be a bot's handle.
    path("register-bot/", new_bot, name="new-bot"),
    path("upload-bot/", upload_bot, name="upload-bot"),
    path("bots/<slug:handle>/calls/", calls, name="bot-calls"),
]
