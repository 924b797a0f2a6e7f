"""Trying a bot on sample positions, and saying in words what was wrong."""

import uuid
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bots.models import Bot, Check, Version
from bots.runner.answers import OK
from bots.runner.positions import sample_positions
from bots.services import health
from bots.services.bots import check_manages
from bots.services.calls import ask
from games.accounts.models import Player
from games.accounts.services import limits
from games.refusals import ConflictError
from games.rules.observation import Observation

POLLED_WITHIN = timedelta(minutes=2)
TIME_TO_RUN = timedelta(minutes=2)
_NO_POINT_GOING_ON = ("timeout", "unreachable", "blocked")


def check_now(bot: Bot, *, by: Player) -> Check:
    """Check the current version. Passing ends a suspension."""
    check_manages(bot, by=by)
    if bot.current is None:
        raise ConflictError("House bots are not checked.", code="house_bot")
    limits.spend("checks", by)
    return _run(Check(version=bot.current))


@transaction.atomic
def request_first_check(player: Player) -> None:
    """Call this when a player is entered. A webhook version that has had no check gets one, by the sweep."""
    bot = Bot.objects.select_for_update(no_key=True).filter(player=player).first()
    if bot and bot.current and bot.current.url and not bot.current.checks.exists():
        Check.objects.create(version=bot.current, due_at=timezone.now())


def take_due() -> list[int]:
    now = timezone.now()
    due = Check.objects.filter(due_at__lt=now)
    return [
        pk for pk in due.values_list("pk", flat=True) if due.filter(pk=pk).update(due_at=now + TIME_TO_RUN)
    ]


def run_requested(check_id: int) -> None:
    if (
        check := Check.objects.select_related("version__bot")
        .filter(pk=check_id, due_at__isnull=False)
        .first()
    ):
        _run(check)


def _run(check: Check) -> Check:
    version = check.version
    check.findings = _try_webhook(version) if version.url else [_has_polled(version)]
    check.passed = all(finding["verdict"] == OK for finding in check.findings)
    check.due_at = None
    with transaction.atomic():
        check.save()
        if check.passed:
            health.reinstate(version)
    return check


def _try_webhook(version: Version) -> list[dict[str, Any]]:
    positions: list[Observation] = [
        position | {"match": str(uuid.uuid4())} for position in sample_positions()
    ]
    findings = []
    for position in [positions[-1] | {"decision": None}, *positions]:
        decision: Any = position["decision"]
        answer = ask(version, position) if decision else ask(version, position, settings.BOT_WAKE_SECONDS)
        name = decision["type"] if decision else "wake"
        findings.append(_finding(name, answer.verdict, answer.detail, answer.reply.elapsed_ms))
        if answer.verdict in _NO_POINT_GOING_ON:
            break
    return findings


def _has_polled(version: Version) -> dict[str, Any]:
    tokens = version.bot.player.tokens.filter(revoked_at=None)
    if tokens.filter(last_used_at__gte=timezone.now() - POLLED_WITHIN).exists():
        return _finding("poll", OK, "", None)
    return _finding(
        "poll", "unreachable", "The bot has not used its token in two minutes. Start it first.", None
    )


def _finding(decision: str, verdict: str, detail: str, elapsed_ms: int | None) -> dict[str, Any]:
    return {"decision": decision, "verdict": verdict, "detail": detail, "elapsed_ms": elapsed_ms}
