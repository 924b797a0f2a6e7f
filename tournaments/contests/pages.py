"""What an arena's and a schedule's pages show of them as contests."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from games.accounts.authentication import viewer
from games.web.reading import read_all
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.contests.queries.terms import why_owner_is_refused
from tournaments.events.models.event import Deals, EntryRule, Ranking
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament

Document = dict[str, Any]


def suggested_terms(club: int | None) -> Document:
    """What the form for a new contest starts with."""
    return {
        "entry": EntryRule.MEMBERS if club else EntryRule.ANYONE,
        "kept_private": club is not None,
        "entries_per_owner": 1,
        "deals": Deals.DUPLICATE,
        "ranking": Ranking.ADJUSTED,
        "results_hidden": True,
        "directors_read_submissions": True,
    }


def own_terms(request: HttpRequest, contest: Tournament | Schedule, entered: list[Document]) -> Document:
    """Whether the visitor may still enter a bot or withdraw one, and if not then why."""
    me = viewer(request)
    if me is None or not me.has_account:
        return {}
    refusal = why_owner_is_refused(contest, me)
    own = sum(each["owner"] == me.handle for each in entered)
    return {
        "refusal": refusal.detail if refusal else "",
        "has_room": contest.entries_per_owner is None or own < contest.entries_per_owner,
        "closed": Deadlines(contest).have_closed(me.pk),
    }


def extensions(request: HttpRequest, route: str, event: Document) -> list[Document]:
    return (
        read_all(request, f"{route}extensions/") if event["directing"] and event["entries_close_at"] else []
    )


def any_time_left(deadlines: list[Document]) -> bool:
    moments = [each["entries_close_at"] for each in deadlines if each["entries_close_at"]]
    return any(datetime.fromisoformat(moment) > timezone.now() for moment in moments)
