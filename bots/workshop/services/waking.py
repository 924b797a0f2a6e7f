"""Waking bots whose hosts sleep."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from bots.kinds import KINDS
from bots.kinds.answers import OK
from bots.kinds.positions import sample_positions
from bots.workshop.models.bot import Bot, Version
from bots.workshop.services.calls import outside_a_match
from games.accounts.models import Player

_STAYS_AWAKE = timedelta(minutes=5)
_BRIEF_SECONDS = 3


def wake_ahead(players: QuerySet[Player]) -> None:
    """Call the bots that are about to play. Nobody waits for the answers."""
    now = timezone.now()
    sleepers = [name for name, kind in KINDS.items() if kind.sleeps]
    asleep = Bot.objects.filter(
        Q(woken_at=None) | Q(woken_at__lt=now - _STAYS_AWAKE), current__kind__in=sleepers, retired_at=None
    )
    for bot in asleep.filter(player__in=players, suspension="").select_related("current__bot"):
        if bot.current and asleep.filter(pk=bot.pk).update(woken_at=now):
            call = sample_positions()[-1] | {"match": str(uuid.uuid4()), "decision": None}
            bot.current.load().wake(call, settings.BOT_WAKE_SECONDS, outside_a_match())


def seconds_to_wait(version: Version) -> float:
    """Return how long a match should wait for the bot to wake.

    A bot that has just forfeited a match and is still failing is down, not asleep, so it gets little time.
    """
    seconds = float(settings.BOT_WAKE_SECONDS)
    if version.bot.forfeits_running:
        last = version.bot.calls.only("bot", "version", "verdict", "created_at").first()
        failing = last and last.version_id == version.pk and last.verdict != OK
        if last and failing and timezone.now() - last.created_at < _STAYS_AWAKE:
            return min(seconds, _BRIEF_SECONDS)
    return seconds
