"""Each player's running total after each sitting of a tournament, or each tournament of a season."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NotRequired, TypedDict

from django.db.models import Count, F, Max, QuerySet, Sum
from django.db.models.functions import Coalesce

from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.nights import count_nights
from tournaments.standings.queries.results import charges_of, lines_of
from tournaments.standings.queries.rows import Row
from tournaments.standings.queries.seasons import SeasonResults, absences_in
from tournaments.standings.ranking.order import PLACES
from tournaments.standings.ranking.sums import Contestant, Sums
from tournaments.standings.ranking.unplayed import add_up_night

MOST_STEPS = 60

_SumsByPlayerAndStep = defaultdict[tuple[int, int], Sums]


class Step(TypedDict):
    number: int
    label: str
    tournament: NotRequired[int]
    missed_points: NotRequired[float]


class Series(TypedDict):
    player_id: int
    player: str | None
    name: str
    totals: list[float]
    scores: list[float]
    nights: NotRequired[list[float | None]]
    counted: NotRequired[list[bool]]


class Progress(TypedDict):
    """The document that the API sends. `ProgressSerializer` describes its fields."""

    steps: list[Step]
    series: list[Series]


def tournament_progress(tournament: Tournament, standings: Standings) -> Progress:
    """Return the totals after each sitting that has a result, or after every few in a long tournament."""
    last, sums = (_arena_steps if tournament.is_arena else _night_steps)(tournament, standings)
    stride = _stride(last)
    numbers = [min(number, last) for number in range(stride, last + stride, stride)]
    by_placing = standings.method.by_placing and not tournament.is_arena
    series = []
    for row in standings:
        own = [sums[row.player.pk, step] for step in range(len(numbers))]
        totals = _running(each.total for each in own)
        scores = _running(each.placing_points for each in own) if by_placing else totals
        series.append(_series(row, totals, scores))
    return {
        "steps": [{"number": number, "label": f"Sitting {number}"} for number in numbers],
        "series": series,
    }


def _stride(last: int) -> int:
    """Return how many sittings make one step, where `last` is the last sitting with a result."""
    return max(1, math.ceil(last / MOST_STEPS))


def _step_of_penalty(sitting: int | None, last: int) -> int:
    """Return the step in which a penalty counts.

    That is the last step if the penalty has no sitting, or its sitting has no result yet.
    """
    return (min(sitting or last, last) - 1) // _stride(last)


def _arena_steps(arena: Tournament, standings: Standings) -> tuple[int, _SumsByPlayerAndStep]:
    """Return the last sitting with a result, and each step's points.

    Points for missed matches go in the steps where a bot played fewer than others.
    """
    results = Result.objects.filter(sitting__tournament=arena, current=True).order_by()
    last = results.aggregate(last=Max("sitting__number"))["last"] or 0
    stride = _stride(last)
    rows = results.annotate(step=(F("sitting__number") - 1) / stride).values_list("entry__player", "step")
    sums: _SumsByPlayerAndStep = defaultdict(Sums)
    most: defaultdict[int, int] = defaultdict(int)
    summed = rows.annotate(gained=Sum(F("points") + F("fault_points")), matches=Count("pk"))
    for player, step, points, matches in summed:
        sums[player, step], most[step] = Sums(points=points, matches=matches), max(most[step], matches)
    for row in standings:
        behind = {step: count - sums[row.player.pk, step].matches for step, count in most.items()}
        each = row.sums.missed_points / max(sum(behind.values()), 1)
        for step, matches in behind.items():
            sums[row.player.pk, step] += Sums(missed_points=each * matches)
    ledger = Penalty.objects.filter(entry__tournament=arena, cancelled_at=None)
    for player, number, points in ledger.values_list("entry__player", "sitting__number", "points"):
        sums[player, _step_of_penalty(number, last)] += Sums(penalties=points)
    return last, sums


def _night_steps(night: Tournament, standings: Standings) -> tuple[int, _SumsByPlayerAndStep]:
    """Return the last sitting with a result, and each step's sums."""
    numbers = standings.sitting_numbers
    # A sitting may have been added since the standings were read.
    lines = lines_of(Result.objects.filter(sitting__in=numbers), night=night)
    charges = charges_of(Penalty.objects.filter(entry__tournament=night))
    last = max((numbers[line.sitting] for line in lines), default=0)
    players = {line.player for line in lines} | {charge.player for charge in charges}
    sums: _SumsByPlayerAndStep = defaultdict(Sums)
    for sitting, number in numbers.items():
        own = [line for line in lines if line.sitting == sitting]
        charged = [charge for charge in charges if charge.sitting == sitting]
        step = (number - 1) // _stride(last)
        for who, each in add_up_night(own, charged, sign=night.rules.sign, players=players).items():
            if who == Contestant(who.player):
                sums[who.player, step] += each
        for charge in charged:
            # Take the penalties out here, since they are added below.
            sums[charge.player, step] += Sums(penalties=-charge.points)
    for charge in charges:
        step = _step_of_penalty(numbers.get(charge.sitting), last)
        sums[charge.player, step] += Sums(penalties=charge.points)
    return last, sums


def season_progress(season: Season, standings: Standings, visible: QuerySet[Tournament] | None) -> Progress:
    """Return the totals and the ranking scores after each of the latest `visible` tournaments."""
    results = SeasonResults(season, visible)
    started = results.tournaments.filter(started_at__isnull=False)
    latest = list(started.order_by(Coalesce("starts_at", "started_at").desc(), "-pk")[:MOST_STEPS])[::-1]
    shown = [tournament.pk for tournament in latest]
    nights = results.nights if season.best_of else results.nights_among(latest)
    whole, absences = results.sums(), absences_in(nights)
    steps: list[Step] = [
        {
            "number": number,
            "label": tournament.name,
            "tournament": tournament.pk,
            "missed_points": round(absences.get(tournament.pk, 0), PLACES),
        }
        for number, tournament in enumerate(latest, start=started.count() - len(latest) + 1)
    ]
    series = []
    for row in standings:
        own = nights[row.who]
        gains = [own[each].total if each in own else absences.get(each, 0) for each in shown]
        totals = _running(gains, start=whole.get(row.who, Sums()).total - sum(gains))
        count = count_nights(own, shown, row.score or 0, standings.method, season.best_of, absences)
        line = _series(row, totals, count.scores)
        line["nights"], line["counted"] = count.worths, count.counted
        series.append(line)
    return {"steps": steps, "series": series}


def _running(gains: Iterable[float], start: float = 0) -> list[float]:
    return [round(start + total, PLACES) for total in accumulate(gains)]


def _series(row: Row, totals: list[float], scores: list[float]) -> Series:
    player = row.player
    return Series(player_id=player.pk, player=player.handle, name=player.name, totals=totals, scores=scores)
