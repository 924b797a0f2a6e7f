"""A bot's workshop. Its standing and next step are on top, and each tab reads only what it shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.kinds.upload import Upload
from bots.review.pages.versions import version_table
from bots.workshop.access import check_owns
from bots.workshop.models.bot import Bot
from bots.workshop.pages import page_of_calls, upload_context
from bots.workshop.queries import bots, logs
from bots.workshop.queries.readiness import entry_warnings, usual_clock
from bots.workshop.queries.source import editable_source
from bots.workshop.queries.workshop import own_matches, practice_opponents
from games.accounts.models import Player
from games.play.queries.matches import show_matches
from games.web.pages import account_holder, page, paginate
from sgtmajor.site.pages.goals import goal_of, preset_in, rating_chart
from tournaments.contests.queries.deadlines import Candidate, Deadlines
from tournaments.contests.queries.terms import own_terms
from tournaments.events.access import visible_schedules, visible_tournaments
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import bot_clock

RECENT = 8
MOST_OFFERED = 10
_MOST_CONSIDERED = 50


@page
def workshop(request: HttpRequest, handle: str) -> HttpResponse:
    me = account_holder(request)
    bot = bots.get_bot(me, handle)
    check_owns(bot, by=me)
    tab = request.GET["tab"] if request.GET.get("tab") in _TABS else "code"
    context = {
        "bot": bots.describe_bot(me, bot),
        "newest": bots.describe_version(me, bots.latest_release(bot)),
        "goal": goal_of(me, bot, preset_in(request)),
        "tabs": list(_TABS),
        "tab": tab,
    }
    return render(request, "site/workshop.html", context | _TABS[tab](request, me, bot))


def _code(request: HttpRequest, me: Player, bot: Bot) -> dict[str, object]:
    newest, listed = bots.latest_release(bot), paginate(request, bot.versions.all(), size=RECENT)
    playing = [bot.current] if bot.current and bot.current not in listed.results else []
    return {
        "source": editable_source(newest),
        "check": bots.latest_check(me, newest),
        "usual_clock": usual_clock(bot),
        "versions": bots.describe_versions(me, [*listed.results, *playing]),
        "version_page": listed,
        "playable": set(bot.versions.filter(bots.IS_CLEARED).values_list("number", flat=True)),
        "next_number": bot.versions.count() + 1,
        **upload_context(),
    }


def _matches(request: HttpRequest, me: Player, bot: Bot) -> dict[str, object]:
    return {
        "opponents": practice_opponents(me, bot),
        "practice": show_matches(me, own_matches(me, bot, ranked=False)[:RECENT]),
        "ranked": show_matches(me, own_matches(me, bot, ranked=True)[:RECENT]),
        "ratings": rating_chart(bot, preset_in(request)),
        **_events(me, bot),
    }


def _losses(request: HttpRequest, me: Player, bot: Bot) -> dict[str, object]:
    return {"losses": version_table(me, bot)}


def _log(request: HttpRequest, me: Player, bot: Bot) -> dict[str, object]:
    return {
        "timings": logs.timings(me, bot),
        "faults": logs.list_faults(me, bot)[:RECENT],
        "listing": page_of_calls(request, me, bot),
    }


def _settings(request: HttpRequest, me: Player, bot: Bot) -> dict[str, object]:
    return {"ladder_choice": bot.on_ladder}


_TABS = {"code": _code, "matches": _matches, "losses": _losses, "log": _log, "settings": _settings}


@dataclass(frozen=True)
class _Entered:
    event: Tournament | Schedule
    candidate: Candidate
    closed: bool


def _events(me: Player, bot: Bot) -> dict[str, object]:
    """Return the events that the bot is in, each with the version that plays, and those that it may enter."""
    tournaments = visible_tournaments(me).filter(ended_at=None).exclude(kind=Tournament.Kind.PAPER)
    schedules = visible_schedules(me).exclude(next_slot=None)
    entries = bot.player.entries.filter(tournament__in=tournaments, withdrawn_at=None)
    entered, scheduled = [], []
    for entry in entries.select_related("tournament", "player", "version"):
        deadlines = Deadlines(entry.tournament)
        entered.append(
            _Entered(entry.tournament, deadlines.of_entries([entry])[bot.pk], deadlines.have_closed(me.pk))
        )
    for schedule in schedules.filter(entrants=bot.pk):
        deadlines = Deadlines(schedule)
        scheduled.append(
            _Entered(schedule, deadlines.of_bots([bot.player])[bot.pk], deadlines.have_closed(me.pk))
        )
    clocks = {bot_clock(each.event) for each in (*entered, *scheduled)}
    rules = [(each.event.name, each.event.rules) for each in (*entered, *scheduled)]
    unentered = tournaments.filter(status=Tournament.Status.OPEN).exclude(pk__in=entries.values("tournament"))
    return {
        "entered": entered,
        "scheduled": scheduled,
        "open_tournaments": _open_to(me, bot, unentered[:_MOST_CONSIDERED]),
        "open_schedules": _open_to(me, bot, schedules.exclude(entrants=bot.pk)[:_MOST_CONSIDERED]),
        "warnings": entry_warnings(bot, *min(clocks), rules) if clocks else [],
    }


def _open_to(me: Player, bot: Bot, events: Iterable[Tournament | Schedule]) -> list[Tournament | Schedule]:
    def admits(event: Tournament | Schedule) -> bool:
        terms = own_terms(me, event)
        return not terms.refusal and terms.has_room and (bot.kind == Upload.name or not event.is_duplicate)

    return list(islice(filter(admits, events), MOST_OFFERED))
