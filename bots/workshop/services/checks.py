"""Trying a bot on sample positions, and saying in words what was wrong."""

import logging
import time
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from bots.kinds import KINDS
from bots.kinds.answers import OK
from bots.kinds.base import Finding
from bots.kinds.blocking import run_blocking
from bots.kinds.fair_queue import on_behalf_of
from bots.kinds.thinking import StoppingError
from bots.sandbox.runner import RunnerError
from bots.workshop.access import check_manages
from bots.workshop.models.bot import Bot, Version
from bots.workshop.models.log import Check, passes_under
from bots.workshop.queries.bots import get_version, latest_release
from bots.workshop.queries.readiness import usual_clock
from bots.workshop.services import health, uploads
from bots.workshop.services.bots import update_current_version
from bots.workshop.services.calls import outside_a_match
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.access import match_access
from games.rules.decisions import DECISION_TYPES
from games.rules.ruleset import Rules, resolve
from games.web import revisions
from games.web.connectivity import was_cut_off
from games.web.refusals import ConflictError

logger = logging.getLogger(__name__)

TIME_TO_RUN = timedelta(minutes=2, seconds=settings.BOT_WAKE_SECONDS)
_STILL_FRESH = timedelta(minutes=10)
RETRY_AFTER = timedelta(hours=1)


def check_now(
    bot: Bot, *, by: Player, version: int | None = None, seconds_per_move: float | None = None
) -> Check:
    """Check a version now. By default the latest version is checked, on the clock from `usual_clock`.

    If it is the version that plays, passing ends the bot's suspension.
    """
    check_manages(bot, by=by)
    if bot.current is None:
        raise ConflictError("House bots are not checked.", code="house_bot")
    limits.spend("checks", by)
    checked = latest_release(bot) if version is None else get_version(bot, version)
    if checked.bundle_id:
        return check_upload(checked)
    return _run(Check(version=checked, seconds_per_move=seconds_per_move))


def check_release(version: Version) -> None:
    """Check a version that has just been released, if it cannot play until it passes."""
    if version.new_address:
        _run(Check.objects.create(version=version, due_at=timezone.now() + TIME_TO_RUN))
    elif version.bundle_id and not version.checks.exclude(passed=False).exists():
        check_upload(version)


def check_upload(version: Version) -> Check:
    """Check an upload now or, if that would take long, leave it to a worker.

    The check's `passed` is None until it has run.
    """
    uploads.check_allowed()
    check = Check.objects.create(version=version, due_at=timezone.now() + TIME_TO_RUN)
    if not uploads.is_slow_to_compile(version):
        uploads.wait_for_compiler(version)
    if not uploads.can_run_now([version], build=False):
        _postpone(check)
        return check
    # The version is already stored, so the request must succeed even if the sandbox's process dies.
    with suppress(BrokenProcessPool, RunnerError, StoppingError):
        _run(check)
    return check


@transaction.atomic
def request_first_check(player: Player, seconds_per_move: float | None = None) -> None:
    """Queue a check of a bot's current version, if that version has never been checked."""
    bot = Bot.objects.select_for_update(no_key=True).filter(player=player).first()
    if bot and bot.current and not bot.current.checks.exists():
        Check.objects.create(version=bot.current, seconds_per_move=seconds_per_move, due_at=timezone.now())


@transaction.atomic
def request_entry_check(player: Player, seconds_per_move: float, rules: Rules | None = None) -> None:
    """Queue a check of a bot that has entered an event, unless it was just checked on the same clock.

    The bot's earlier checks are marked as passed if they failed only on decisions that these rules never ask
    for.
    """
    bot = Bot.objects.select_for_update(no_key=True).filter(player=player).first()
    if bot and bot.current:
        failed = Check.objects.filter(version__bot=bot, passed=False)
        if rules and failed.filter(passes_under(rules)).update(passed=True):
            update_current_version(bot)
        fresh = Q(seconds_per_move=seconds_per_move, created_at__gt=timezone.now() - _STILL_FRESH)
        fresh |= Q(version__bundle__isnull=False)  # An upload's check never goes stale.
        if not bot.current.checks.filter(fresh | Q(due_at__isnull=False)).exists():
            Check.objects.create(
                version=bot.current, seconds_per_move=seconds_per_move, due_at=timezone.now()
            )


def retry_failed() -> None:
    """Queue another check of each webhook in an event whose last check failed an hour or more ago.

    Its code can be mended at the same address, and the event warns of it until a check passes.
    """
    now = timezone.now()
    called = [name for name, kind in KINDS.items() if kind.remote and kind.driven]
    bots = Bot.objects.filter(current__kind__in=called, retired_at=None, suspension="")
    latest = bots.values(last=Subquery(Check.objects.filter(version=OuterRef("current")).values("pk")[:1]))
    failed = Check.objects.filter(pk__in=latest, passed=False, created_at__lt=now - RETRY_AFTER)
    for check in failed.select_related("version__bot__player"):
        if match_access(None).events_entered(check.version.bot.player):
            Check.objects.create(version=check.version, seconds_per_move=check.seconds_per_move, due_at=now)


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
        if uploads.can_run_now([check.version]):
            _run_or_give_up(check)
        else:
            _postpone(check)


def _postpone(check: Check) -> None:
    """Postpone a check to the next sweep. After a minute the pause grows, since dozens may be waiting."""
    now = timezone.now()
    pause = timedelta(seconds=10 if now - check.created_at > timedelta(minutes=1) else 0)
    Check.objects.filter(pk=check.pk, passed=None).update(due_at=now + pause)


def _run_or_give_up(check: Check) -> None:
    """Run a check. If our side keeps failing, mark it failed, since a contest may be waiting for it."""
    try:
        _run(check)
    except StoppingError:
        raise
    except Exception:
        if timezone.now() - check.created_at < 2 * TIME_TO_RUN:
            raise
        logger.exception("Gave up check %d.", check.pk)
        detail = "The server could not run this version, though it tried again. Upload or check it once more."
        finding = Finding(decision="load", verdict="crashed", detail=detail, elapsed_ms=None)
        check.passed, check.findings, check.due_at = False, [finding], None
        _store(check)


def _run(check: Check) -> Check:
    version, began = check.version, time.monotonic()
    seconds = check.seconds_per_move = check.seconds_per_move or usual_clock(version.bot)
    with on_behalf_of(version.bot.player.owner_id):
        check.findings = run_blocking(
            version.load().check(seconds, settings.BOT_WAKE_SECONDS, outside_a_match())
        )
    check.answered = " ".join(_answered(check.findings))
    entered = [rules for _, rules in match_access(None).events_entered(version.bot.player)]
    passed = any(not check.unanswered(rules) for rules in (resolve(), *entered))
    if not passed and check.due_at and was_cut_off(began):
        _postpone(check)
        return check
    check.passed, check.due_at = passed, None
    _store(check)
    return check


@transaction.atomic
def _store(check: Check) -> None:
    check.save()
    revisions.raise_on_commit(revisions.SITE)  # An event's page warns of a failed check.
    if check.passed:
        update_current_version(check.version.bot)
        health.reinstate(check.version)
    else:
        health.report_failed_check(check)


def _answered(findings: list[Finding]) -> list[str]:
    """Return the decision types that a bot got right.

    The list is empty if the bot could not be reached or loaded.
    """
    failed = {each["decision"] for each in findings if each["verdict"] != OK}
    if not failed:
        return list(DECISION_TYPES)
    if not failed.issubset(DECISION_TYPES):
        return []
    tried = {each["decision"] for each in findings}
    return [name for name in DECISION_TYPES if name in tried - failed]
