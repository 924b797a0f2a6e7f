"""Running totals, for charts."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.db.models import Count, F, Max, Sum
from django.db.models.functions import Coalesce

from games.accounts.models import Player
from tournaments.events.access import visible_tournaments
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries import events
from tournaments.standings.queries.nights import by_night
from tournaments.standings.queries.seasons import SeasonResults, absences_in
from tournaments.standings.ranking.order import PLACES
from tournaments.standings.ranking.sums import Contestant, Sums
from tournaments.standings.ranking.unplayed import add_up_night
from tournaments.standings.services import tallies

MOST_STEPS = 60


@dataclass(frozen=True)
class Progress:
    steps: list[dict[str, Any]]
    series: list[dict[str, Any]]


def tournament_progress(tournament: Tournament) -> Progress:
    """Totals after each sitting that has a result, or after every so many in a long tournament."""
    results = Result.objects.filter(sitting__tournament=tournament, current=True).order_by()
    last = results.aggregate(last=Max("sitting__number"))["last"] or 0
    stride = max(1, math.ceil(last / MOST_STEPS))
    numbers = [min(number, last) for number in range(stride, last + stride, stride)]
    standings = events.tournament_standings(tournament)
    by_step = (
        _arena_steps(tournament, standings, stride)
        if tournament.is_arena
        else _night_steps(tournament, stride)
    )
    gains = defaultdict(float, {key: sums.total for key, sums in by_step.items()})
    ledger = Penalty.objects.filter(entry__tournament=tournament, cancelled_at=None)
    for player, number, points in ledger.values_list("entry__player", "sitting__number", "points"):
        gains[player, (min(number or last, last) - 1) // stride] += points
    steps = [{"number": number, "label": f"Sitting {number}"} for number in numbers]
    series = scores = _series(standings, gains, len(steps), {})
    if standings.method.by_placing and not tournament.is_arena:
        placing = {key: sums.placing_points for key, sums in by_step.items()}
        scores = _series(standings, placing, len(steps), {})
    return Progress(
        steps, [each | {"scores": other["totals"]} for each, other in zip(series, scores, strict=True)]
    )


def _arena_steps(arena: Tournament, standings: events.Standings, stride: int) -> dict[tuple[int, int], Sums]:
    """Return the points by player and step. Missed points go to the steps at which a bot fell behind."""
    results = Result.objects.filter(sitting__tournament=arena, current=True).order_by()
    rows = results.annotate(step=(F("sitting__number") - 1) / stride).values_list("entry__player", "step")
    sums: defaultdict[tuple[int, int], Sums] = defaultdict(Sums)
    most: defaultdict[int, int] = defaultdict(int)
    summed = rows.annotate(gained=Sum(F("points") + F("fault_points")), matches=Count("pk"))
    for player, step, points, matches in summed:
        sums[player, step], most[step] = Sums(points=points, matches=matches), max(most[step], matches)
    for row in standings:
        behind = {step: count - sums[row.player.pk, step].matches for step, count in most.items()}
        each = row.sums.missed_points / max(sum(behind.values()), 1)
        for step, matches in behind.items():
            sums[row.player.pk, step] += Sums(missed_points=each * matches)
    return sums


def _night_steps(night: Tournament, stride: int) -> dict[tuple[int, int], Sums]:
    """Return the sums by player and step. The ledger bears on the placings, but is not in the totals."""
    lines = tallies.lines_of(Result.objects.filter(sitting__tournament=night))
    charges = tallies.charges_of(Penalty.objects.filter(entry__tournament=night))
    players = {line.player for line in lines} | {charge.player for charge in charges}
    sums: defaultdict[tuple[int, int], Sums] = defaultdict(Sums)
    for sitting, number in night.sittings.values_list("pk", "number"):
        own = [line for line in lines if line.sitting == sitting]
        charged = [charge for charge in charges if charge.sitting == sitting]
        step = (number - 1) // stride
        for who, each in add_up_night(own, charged, sign=night.rules.sign, players=players).items():
            if who == Contestant(who.player):
                sums[who.player, step] += each
        for charge in charged:
            sums[charge.player, step] += Sums(penalties=-charge.points)
    return sums


def season_progress(season: Season, viewer: Player | None) -> Progress:
    """After each of the latest tournaments that the viewer may see: totals, and the scores that rank."""
    visible = visible_tournaments(viewer)
    results, standings = SeasonResults(season, visible), events.season_standings(season, visible=visible)
    started = results.tournaments.filter(started_at__isnull=False)
    latest = list(started.order_by(Coalesce("starts_at", "started_at").desc(), "-pk")[:MOST_STEPS])[::-1]
    shown = [tournament.pk for tournament in latest]
    nights = results.nights if season.best_of else results.nights_among(latest)
    whole, absences = results.sums(), absences_in(nights)
    gains, earlier = {}, {}
    for row in standings:
        own = nights[row.who]
        totals = [own[each].total if each in own else absences.get(each, 0) for each in shown]
        gains.update({(row.player.pk, step): total for step, total in enumerate(totals)})
        earlier[row.player.pk] = whole.get(row.who, Sums()).total - sum(totals)
    steps = [
        {
            "number": number,
            "label": tournament.name,
            "tournament": tournament.pk,
            "missed_points": round(absences.get(tournament.pk, 0), PLACES),
        }
        for number, tournament in enumerate(latest, start=started.count() - len(latest) + 1)
    ]
    series = _series(standings, gains, len(steps), earlier)
    for each, row in zip(series, standings, strict=True):
        each |= by_night(nights[row.who], shown, row.score or 0, standings.method, season.best_of, absences)
    return Progress(steps, series)


def _series(
    standings: events.Standings,
    gains: Mapping[tuple[int, int], float],
    steps: int,
    earlier: Mapping[int, float],
) -> list[dict[str, Any]]:
    return [
        {
            "player_id": player.pk,
            "player": player.handle,
            "name": player.name,
            "totals": [
                round(earlier.get(player.pk, 0) + total, PLACES)
                for total in accumulate(gains.get((player.pk, step), 0) for step in range(steps))
            ],
        }
        for player in (row.player for row in standings)
    ]
