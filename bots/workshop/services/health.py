"""Suspending a bot that keeps forfeiting its matches, reinstating it, and telling its owner of trouble."""

import logging

from django.db.models import F
from django.urls import reverse

from bots.workshop.models.bot import Bot, Version
from bots.workshop.models.log import Check
from games.notifications.models import Topic
from games.notifications.services import notify, withdraw
from games.web import revisions

logger = logging.getLogger(__name__)

FORFEITS_TO_SUSPEND = 3


def note_forfeit(version: Version, last_fault: str) -> None:
    bot = Bot.objects.filter(current=version, suspension="")
    bot.update(forfeits_running=F("forfeits_running") + 1)
    reason = (
        f"The stand-in finished {FORFEITS_TO_SUSPEND} ranked matches in a row. The last fault: {last_fault}"
    )
    if bot.filter(forfeits_running__gte=FORFEITS_TO_SUSPEND).update(suspension=reason):
        revisions.raise_on_commit(revisions.SITE)
        logger.warning("Suspended bot %d.", version.bot_id)
        text = f"{reason} Passing its check brings it back."
        _tell_owner(version, Topic.SUSPENSION, f"{version.bot} is suspended", text)


def note_completed_match(version: Version) -> None:
    Bot.objects.filter(current=version, suspension="", forfeits_running__gt=0).update(forfeits_running=0)


def reinstate(version: Version) -> None:
    """Record that a version has passed its check.

    If it is the version that plays, the bot's suspension ends.
    """
    withdraw(Topic.FAILED_CHECK, _subject(version))
    if Bot.objects.filter(current=version).update(suspension="", forfeits_running=0):
        withdraw(Topic.SUSPENSION, _subject(version))


def report_failed_check(check: Check) -> None:
    """Tell the owner that a check failed, unless the previous check failed too.

    The ladder keeps checking a bot that is down, so the message would otherwise repeat.
    """
    before = check.version.checks.filter(pk__lt=check.pk).exclude(passed=None).first()
    if before and not before.passed:
        return
    title = f"Version {check.version.number} of {check.version.bot} failed its check"
    _tell_owner(check.version, Topic.FAILED_CHECK, title, check.first_failure)


def _tell_owner(version: Version, topic: Topic, title: str, text: str) -> None:
    bot = version.bot.player
    path = reverse("bot-workshop", args=[bot.handle])
    notify(bot, topic, title, path=path, text=text, mentions=[bot], subject=_subject(version))


def _subject(version: Version) -> str:
    return f"bot {version.bot_id}"
