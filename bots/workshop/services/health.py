"""Suspending a bot that keeps forfeiting its matches, and reinstating it."""

import logging

from django.db.models import F

from bots.workshop.models.bot import Bot, Version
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


def note_completed_match(version: Version) -> None:
    Bot.objects.filter(current=version, suspension="", forfeits_running__gt=0).update(forfeits_running=0)


def reinstate(version: Version) -> None:
    Bot.objects.filter(current=version).update(suspension="", forfeits_running=0)
