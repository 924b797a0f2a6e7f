"""A bot's workshop: the page from bots.workshop, with the bot's tournaments and ratings added."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.workshop.pages import workshop_context
from bots.workshop.queries.bots import get_bot
from bots.workshop.queries.readiness import entry_warnings
from games.web.pages import account_holder, page
from tournaments.events.access import visible_schedules, visible_tournaments
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import bot_clock

MOST_OFFERED = 10


@page
def workshop(request: HttpRequest, handle: str) -> HttpResponse:
    me = account_holder(request)
    bot = get_bot(me, handle)
    context = workshop_context(me, bot)
    tournaments = visible_tournaments(me).filter(ended_at=None).exclude(kind=Tournament.Kind.PAPER)
    schedules = visible_schedules(me).exclude(next_slot=None)
    entered = tournaments.filter(entries__player=bot.pk, entries__withdrawn_at=None)
    scheduled = schedules.filter(entrants=bot.pk)
    open_tournaments = tournaments.filter(status=Tournament.Status.OPEN).exclude(pk__in=entered)
    clocks = {bot_clock(event) for event in (*entered, *scheduled)}
    context |= {
        "tournaments": entered,
        "schedules": scheduled,
        "open_tournaments": open_tournaments[:MOST_OFFERED],
        "open_schedules": schedules.exclude(entrants=bot.pk)[:MOST_OFFERED],
        "warnings": entry_warnings(bot, *min(clocks)) if clocks else [],
    }
    return render(request, "site/workshop.html", context)
