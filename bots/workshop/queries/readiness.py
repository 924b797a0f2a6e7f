"""Warnings for an author whose bot may be too slow for a clock, or may fail under some rules."""

import statistics
from collections.abc import Iterable, Sequence

from bots.kinds import KINDS
from bots.kinds.answers import OK
from bots.kinds.blocking import run_blocking
from bots.workshop.models.bot import Bot, Version
from bots.workshop.models.log import Check
from bots.workshop.services.calls import outside_a_match
from games.play.access import match_access
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services.matches import ARENA_SECONDS_PER_MOVE
from games.rules.decisions import DECISION_TYPES
from games.rules.ruleset import Rules

_MOVES_TIMED = 100
_MOVES_A_MATCH = 160
"""About how many moves one seat makes in nine rounds."""


def usual_clock(bot: Bot) -> float:
    """Return the seconds per move in the bot's last ranked match, or else an arena's usual figure."""
    seats = Seat.objects.filter(player=bot.pk, match__ranked=True, match__started_at__isnull=False)
    move_ms = seats.order_by("-pk").values_list("move_ms", flat=True).first()
    return move_ms / 1000 if move_ms else ARENA_SECONDS_PER_MOVE


def entry_warnings(
    bot: Bot, seconds: float, bank_seconds: float, events: Iterable[tuple[str, Rules]] = ()
) -> list[str]:
    """Return warnings for the bot's owner. `events` has the name and rules of each event that it enters."""
    if bot.current is None:
        return []
    found = (_health(bot, bot.current), speed_warning(bot, seconds, bank_seconds))
    return [each for each in found if each] + rules_warnings(bot, events)


def rules_warnings(bot: Bot, events: Iterable[tuple[str, Rules]]) -> list[str]:
    """Return a warning for each event that asks for a decision which the current version got wrong."""
    check = Check.objects.filter(version=bot.current_id).exclude(passed=None).first()
    return _failures_in(check, events) if check and check.passed else []


def check_warnings(check: Check) -> list[str]:
    """Return warnings of what a passed check still got wrong, and of which events ask for that."""
    unanswered = [name for name in DECISION_TYPES if name not in check.answered.split()]
    if not (check.passed and unanswered):
        return []
    events = match_access(None).events_entered(check.version.bot.player)
    general = f"It cannot answer {' or '.join(unanswered)}. That matters only under rules that ask for it."
    return [general, *_failures_in(check, events)]


def _failures_in(check: Check, events: Iterable[tuple[str, Rules]]) -> list[str]:
    version = check.version
    return [
        f"Version {version.number} of {version.bot} fails the check for {name}: "
        f"it cannot answer {' or '.join(unanswered)}, which those rules ask for."
        for name, rules in events
        if (unanswered := check.unanswered(rules))
    ]


def speed_warning(bot: Bot, seconds: float, bank_seconds: float) -> str | None:
    """Return a warning if moves as slow as those timed so far would use up the time bank."""
    if bot.current is None or not KINDS[bot.current.kind].remote:
        return None
    times = _measured_seconds(bot.current)
    if (
        not times
        or statistics.mean(max(0, time - seconds) for time in times) * _MOVES_A_MATCH <= bank_seconds
    ):
        return None
    return (
        f"{bot} looks too slow for this clock. It has taken {statistics.mean(times):.2f} seconds a move, and "
        f"up to {max(times):.2f}; the clock gives {seconds:g}, with a bank of {bank_seconds:g}."
    )


def _health(bot: Bot, version: Version) -> str | None:
    if bot.suspension:
        return f"{bot} is suspended, and will not play until it passes its check."
    if not KINDS[version.kind].driven:  # Checking a polling bot makes no call, so it can be done here.
        findings = run_blocking(version.load().check(float("inf"), 0, outside_a_match()))
        detail = next((each["detail"] for each in findings if each["verdict"] != OK), None)
        return detail and f"{bot} is not connected. {detail}"
    check = version.checks.exclude(passed=None).first()
    if check is None or check.passed or _has_mended_since(check):
        return None
    return f"Version {version.number} of {bot} failed its check. {check.first_failure}"


def _has_mended_since(check: Check) -> bool:
    """Return whether a remote bot has finished a match with no fault since this check.

    A remote bot's code can change without a new version.
    """
    seats = Seat.objects.filter(pin__version=check.version, away=False, faults=None, match__hidden=False)
    faultless = seats.filter(match__status=Match.Status.FINISHED, match__started_at__gt=check.created_at)
    return KINDS[check.version.kind].remote and faultless.exists()


def _measured_seconds(version: Version) -> list[float]:
    times: Sequence[int | None] = version.move_times_ms(_MOVES_TIMED)
    if not times and (check := version.checks.exclude(passed=None).first()):
        timed = [each for each in check.findings if each["verdict"] == OK and each["decision"] != "wake"]
        times = [each["elapsed_ms"] for each in timed]
    return [time / 1000 for time in times if time is not None]
