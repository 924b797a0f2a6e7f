"""Running totals, for charts."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.db.models import F, Max, Sum
from django.db.models.functions import Coalesce

from games.accounts.models import Player
from tournaments.access import visible_tournaments
from tournaments.models import Penalty, Result, Season, Tournament
from tournaments.ranking.order import PLACES
from tournaments.ranking.sums import Contestant, add_up, bye_points
from tournaments.services.results import tallies
from tournaments.standings import events
from tournaments.standings.nights import by_night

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
    gains: defaultdict[tuple[int, int], float] = defaultdict(float)
    by_step = results.annotate(step=(F("sitting__number") - 1) / stride).values_list("entry__player", "step")
    for player, step, points in by_step.annotate(gained=Sum(F("points") + F("fault_points"))):
        gains[player, step] += points
    if not tournament.is_arena:
        sitting_numbers = dict(tournament.sittings.values_list("pk", "number"))
        for bye, points in bye_points(tallies.lines_of(results)):
            gains[bye.player, (sitting_numbers[bye.sitting] - 1) // stride] += points
    ledger = Penalty.objects.filter(entry__tournament=tournament, cancelled_at=None)
    for player, number, points in ledger.values_list("entry__player", "sitting__number", "points"):
        gains[player, (min(number or last, last) - 1) // stride] += points
    steps = [{"number": number, "label": f"Sitting {number}"} for number in numbers]
    standings = events.tournament_standings(tournament)
    series = scores = _series(standings, gains, len(steps), {})
    if standings.method.by_placing and not tournament.is_arena:
        scores = _series(standings, _placing_gains(tournament, stride), len(steps), {})
    return Progress(
        steps, [each | {"scores": other["totals"]} for each, other in zip(series, scores, strict=True)]
    )


def _placing_gains(tournament: Tournament, stride: int) -> dict[tuple[int, int], float]:
    lines = tallies.lines_of(Result.objects.filter(sitting__tournament=tournament))
    charges = tallies.charges_of(Penalty.objects.filter(entry__tournament=tournament))
    gains: defaultdict[tuple[int, int], float] = defaultdict(float)
    for sitting, number in tournament.sittings.values_list("pk", "number"):
        in_sitting = [line for line in lines if line.sitting == sitting]
        for who, sums in add_up(in_sitting, charges, sign=tournament.rules.sign).items():
            if who == Contestant(who.player):
                gains[who.player, (number - 1) // stride] += sums.placing_points
    return gains


def season_progress(season: Season, viewer: Player | None) -> Progress:
    """After each of the latest tournaments: totals, with every one counted, and the scores that rank."""
    started = events.counted_tournaments(season).filter(started_at__isnull=False)
    latest = list(started.order_by(Coalesce("starts_at", "started_at").desc(), "-pk")[:MOST_STEPS])[::-1]
    step_of = {tournament.pk: step for step, tournament in enumerate(latest)}
    nights, whole = events.tallies_by_tournament(latest), events.season_sums(season)
    standings = events.season_standings(season)
    gains, earlier = {}, {}
    for row in standings:
        who = Contestant(row.player.pk)
        gains.update({(who.player, step_of[night]): sums.total for night, sums in nights[who].items()})
        earlier[who.player] = (whole[who].total if who in whole else 0) - sum(
            s.total for s in nights[who].values()
        )
    named = set(visible_tournaments(viewer).filter(pk__in=step_of).values_list("pk", flat=True))
    steps: list[dict[str, Any]] = [
        {"number": number, "label": tournament.name if tournament.pk in named else "Members only"}
        for number, tournament in enumerate(latest, start=started.count() - len(latest) + 1)
    ]
    for step, tournament in zip(steps, latest, strict=True):
        step["tournament"] = tournament.pk if tournament.pk in named else None
    if season.best_of:
        nights = events.tallies_by_tournament(events.counted_tournaments(season))
    series = _series(standings, gains, len(steps), earlier)
    for each, row in zip(series, standings, strict=True):
        each |= by_night(
            nights[Contestant(row.player.pk)], list(step_of), row.score, standings.method, season.best_of
        )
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
