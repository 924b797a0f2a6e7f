"""Trying a bot on sample positions, and saying in words what was wrong."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bots.kinds import KINDS
from bots.models import Bot, Check
from bots.runner.answers import OK
from bots.services import health
from bots.services.bots import check_manages
from bots.services.calls import outside_a_match
from games.accounts.models import Player
from games.accounts.services import limits
from games.refusals import ConflictError
from games.services.matches import BOT_SECONDS_PER_MOVE

TIME_TO_RUN = timedelta(minutes=2)


def check_now(bot: Bot, *, by: Player) -> Check:
    """Check the current version. Passing ends a suspension."""
    check_manages(bot, by=by)
    if bot.current is None:
        raise ConflictError("House bots are not checked.", code="house_bot")
    limits.spend("checks", by)
    return _run(Check(version=bot.current))


@transaction.atomic
def request_first_check(player: Player) -> None:
    """Call this when a player is entered. A version that can be asked, and never was, gets a check."""
    bot = Bot.objects.select_for_update(no_key=True).filter(player=player).first()
    if bot and bot.current and KINDS[bot.current.kind].driven and not bot.current.checks.exists():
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
    check.findings = version.load().check(BOT_SECONDS_PER_MOVE, settings.BOT_WAKE_SECONDS, outside_a_match())
    check.passed = all(finding["verdict"] == OK for finding in check.findings)
    check.due_at = None
    with transaction.atomic():
        check.save()
        if check.passed:
            health.reinstate(version)
    return check
