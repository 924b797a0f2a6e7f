"""How long an arena should take, and how small a lead it will be able to show."""

import math
import os
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Avg
from django.utils import timezone

from bots.kinds import KINDS
from bots.kinds.answers import OK
from bots.kinds.webhook import Webhook
from bots.sandbox.limits import MOVES_IN_BANK
from bots.workshop.models.bot import Version
from bots.workshop.models.log import Call, Check
from games.play.models.match import Match
from games.rules.ruleset import Rules
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.contests.services.options import allowance_ms
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import bot_clock
from tournaments.seating.field import TABLE_SIZE
from tournaments.standings.ranking.intervals import student_t

MOVES_A_ROUND = 17
"""Each seat makes about this many moves in a round."""
# These are the milliseconds of work for one move, besides the bot's thinking, on the machine of
# docs/performance.md.
_UPLOAD_MS, _REMOTE_MS, _HOUSE_MS = 1.0, 4.0, 0.15
_HOUSE_THINKING_MS = {"house-search": 11, "house-expert": 14}
# Each pair is the standard deviation of a round's points with fresh deals (less luck) and with duplicate
# deals. See benchmarks/duplicate.py.
_SPREADS = {"exchange": (1.5, 1.3), "difference": (1.2, 1.1), "made-bid": (2.8, 2.6), "penalty": (1.9, 1.9)}
_RECENT = timedelta(minutes=1)
_ENOUGH_TO_TIME = 5


@dataclass(frozen=True)
class Forecast:
    matches: int
    rounds_each: int
    seconds: int
    most_seconds: int
    gap: float | None


def forecast(arena: Tournament) -> Forecast:
    """Return a forecast for the present field, assuming that this machine has nothing else to do."""
    field = list(arena.entries.filter(withdrawn_at=None).select_related("player__bot", "version"))
    rounds = arena.planned_sittings * arena.rules.round_limit
    versions = {pk: each.version for pk, each in Deadlines(arena).of_entries(field).items() if each.version}
    measured = _thinking_ms(list(versions.values()))
    allowed = {player: _most_ms(arena, version) for player, version in versions.items()}
    # A webhook that has not yet answered a check in time may need its whole clock.
    usual = {
        player: measured.get(version.pk, allowed[player] if version.kind == Webhook.name else 0)
        for player, version in versions.items()
    }
    return Forecast(
        matches=math.ceil(len(field) / TABLE_SIZE) * arena.planned_sittings,
        rounds_each=rounds,
        seconds=math.ceil(rounds * _seconds_a_round(field, versions, usual)),
        most_seconds=math.ceil(rounds * _seconds_a_round(field, versions, allowed)),
        gap=_gap(arena, rounds),
    )


def seconds_left(arena: Tournament) -> int | None:
    """Estimate the time left from the latest pace, so that a slow start or a pause soon stops counting."""
    if arena.status != Tournament.Status.RUNNING or not arena.matches_ended or not arena.started_at:
        return None
    now = timezone.now()
    span, ended = now - arena.started_at, arena.matches_ended
    if span > _RECENT:
        lately = Match.objects.filter(status=Match.Status.FINISHED, ended_at__gt=now - _RECENT)
        if (count := lately.filter(table_match__tournament=arena).count()) >= _ENOUGH_TO_TIME:
            span, ended = _RECENT, count
    return math.ceil(span.total_seconds() / ended * (arena.matches_planned - arena.matches_ended))


def _seconds_a_round(
    field: list[Entry], versions: dict[int, Version], thinking_ms: dict[int, float]
) -> float:
    """Return the seconds that the whole field takes to play one round.

    Local bots share the processors. A remote bot is waited for, in as many matches at once as it allows.
    """
    computing, waiting = 0.0, 0.0
    for entry in field:
        version = versions.get(entry.player_id)
        if version is None:
            computing += _HOUSE_MS + _HOUSE_THINKING_MS.get(entry.player.handle or "", 0)
        elif KINDS[version.kind].remote:
            computing += _REMOTE_MS
            waiting = max(waiting, TABLE_SIZE * thinking_ms[entry.player_id] / entry.player.bot.max_matches)
        else:
            computing += _UPLOAD_MS + thinking_ms[entry.player_id]
    processes: int = min(os.cpu_count() or 1, settings.THINKING_PROCESSES + 1)
    return MOVES_A_ROUND * max(computing / processes, waiting) / 1000


def _thinking_ms(versions: list[Version]) -> dict[int, float]:
    """Return each version's time for a card, by id: from its check, or from a remote bot's logged moves."""
    checks = Check.objects.filter(version__in=versions, passed__isnull=False).order_by("pk")
    times = {
        version: max(0, (finding["elapsed_ms"] or 0) - 1)  # A time is rounded up.
        for version, findings in checks.values_list("version", "findings")
        for finding in findings
        if finding["decision"] == "play" and finding["verdict"] == OK
    }
    remote = [version for version in versions if KINDS[version.kind].remote]
    calls = Call.objects.filter(bot__in=[version.bot_id for version in remote], version__in=remote)
    calls = calls.filter(verdict=OK, elapsed_ms__isnull=False, match__hidden=False).exclude(decision="wake")
    return times | dict(calls.order_by().values_list("version").annotate(Avg("elapsed_ms")))


def _most_ms(arena: Tournament, version: Version) -> float:
    moves = MOVES_A_ROUND * arena.rules.round_limit
    if KINDS[version.kind].remote:
        seconds, bank_seconds = bot_clock(arena)
        return 1000 * (seconds + bank_seconds / moves)
    return allowance_ms(arena.think_ms) * (1 + MOVES_IN_BANK / moves)


def _gap(arena: Tournament, rounds: int) -> float | None:
    """Return the least lead, in points a round, that the standings would not call too close."""
    samples = arena.planned_sittings // TABLE_SIZE if arena.is_duplicate else arena.planned_sittings
    if samples < 2:
        return None
    margin = student_t(samples - 1) * _spread(arena.rules)[arena.is_duplicate] / math.sqrt(rounds)
    return round(math.sqrt(3) * margin, 2)


def _spread(rules: Rules) -> tuple[float, float]:
    exchanges = rules.scoring == "difference" and rules.exchange != "none"
    return _SPREADS["exchange" if exchanges else rules.scoring]
