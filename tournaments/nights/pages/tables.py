"""The page for one of a night's tables: a score pad on paper, or a link to the match online."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.paper.pages.pad import Pad
from games.web.pages import number_in, page
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import TournamentInfo, get_tournament
from tournaments.nights.pages.reports import notable_among, with_names
from tournaments.nights.queries.sittings import (
    MatchInfo,
    SwapInfo,
    TableInfo,
    describe_report,
    describe_table,
    get_table,
    list_swaps,
    reports_of,
)
from tournaments.nights.queries.tables import Progress
from tournaments.seating.field import TABLE_SIZE


@page
def table(request: HttpRequest, id: int, table_id: int) -> HttpResponse:
    event = get_tournament(viewer(request), id)
    context = table_context(request, event, describe_table(event, get_table(event, table_id)))
    return render(request, "nights/table.html", {"event": event, **context})


def table_context(request: HttpRequest, event: TournamentInfo, table: TableInfo) -> dict[str, object]:
    """Return the context of nights/parts/table_scores.html, for the match that `?match=` names."""
    me, route = viewer(request), f"tournaments/{event.id}/tables/{table.id}/"
    asked = number_in(request, "match")
    match = next((each for each in table.matches if each.number == asked), next_match(table))
    context: dict[str, object] = {"table": table, "match": match, "table_route": route}
    # A paper table of two was imported from an online night, where a house bot held the third seat.
    if match.scorecard is None or len(table.players) < TABLE_SIZE:
        return context
    writable = _may_write(event, table, match, is_seated=table.seats(me))
    names, scorecard = table.names(match.entries), match.scorecard
    # Totals for the whole table are offered only while it has no scores, which a blank pad would hide.
    if request.GET.get("match") == "all" and len(table.matches) > 1 and table.status is Progress.WAITING:
        match, names = table.matches[0], table.names()
    rules = event.rules
    if match.rounds != rules.rounds:  # A table of four or five plays shorter matches.
        rules = replace(rules, rounds=match.rounds, partnership=False)
    history = [
        with_names(describe_report(event, table.state, each), table) for each in reports_of(table.state)
    ]
    return context | {
        "match": match,
        "pad": Pad(f"{route}result/", rules, names, scorecard, table.revision, writable),
        "may_confirm": writable and me and (event.directing or match.entered_by != me.pk),
        "history": history if event.directing or table.seats(me) else [],
        "notable": notable_among([report for report in history if report.match == match.number]),
        "swaps": _swaps_at(event, table),
    }


def next_match(table: TableInfo) -> MatchInfo:
    """Return the match that most needs attention: a disputed match, or else the first yet to count."""
    return min(table.matches, key=lambda match: (not match.disputed, match.status is Progress.REPORTED))


def _may_write(event: TournamentInfo, table: TableInfo, match: MatchInfo, *, is_seated: bool) -> bool:
    if table.status is Progress.DRAFT or event.status == Tournament.Status.CANCELLED:
        return False
    is_open = (
        match.status is not Progress.REPORTED and not match.disputed and not table.state.table.end_reason
    )
    return event.directing or (is_seated and event.players_report and not event.ended_at and is_open)


def _swaps_at(event: TournamentInfo, table: TableInfo) -> list[SwapInfo]:
    sitting, here = table.state.table.sitting, {each.entry for each in table.players}
    swaps = list_swaps(event, [sitting])[sitting.pk]
    return [swap for swap in swaps if here & {swap.first.entry, swap.second.entry}]
