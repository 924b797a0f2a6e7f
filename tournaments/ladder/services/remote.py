"""This module finds out whether a remote bot answers before it is seated.

A dead bot would lose its rating.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from bots.workshop.models.log import Check
from bots.workshop.queries.ladder import bots_on_ladder
from games.play.models.match import Match
from games.play.models.seat import Seat
from tournaments.ladder.queries.entrants import CALLED_KINDS

FRESH = timedelta(minutes=1)
"""A bot is taken to be answering for this long after it passes a check or plays a match out."""
RETRY_AFTER = timedelta(hours=1)
RECHECK_AFTER = timedelta(hours=6)
"""A settled bot is checked this often, so that its place lapses if the bot has stopped answering."""
_AT_TABLE = Q(match__status=Match.Status.PLAYING) | Q(match__queued=True)


def free_to_play(wanted: Collection[int]) -> set[int]:
    """Return the wanted bots that are answering and at no other table. Queue the checks that are due."""
    now = timezone.now()
    seats = Seat.objects.filter(player__in=wanted)
    busy, just_played = set(seats.filter(_AT_TABLE).values_list("player", flat=True)), _just_played(seats)
    played_out = set(just_played.filter(away=False).values_list("player", flat=True))
    free = set(wanted) - busy - set(just_played.filter(away=True).values_list("player", flat=True))
    for bot in bots_on_ladder().filter(current__kind__in=CALLED_KINDS, suspension=""):
        if bot.pk in busy or (bot.pk in played_out and not bot.forfeits_running):
            continue
        last = Check.objects.filter(version=bot.current_id).first()
        if last and last.passed and last.created_at > now - FRESH:
            continue
        free.discard(bot.pk)
        if last is None or (last.passed is not None and now - last.created_at > _pause(last, wanted)):
            Check.objects.create(version_id=bot.current_id or 0, due_at=now)
    return free


def kept_away(wanted: Collection[int]) -> set[int]:
    """Return the wanted bots that cannot be seated because of a match that is not the ladder's."""
    seats = Seat.objects.filter(player__in=wanted).exclude(match__lane=Match.Lane.SPARE)
    return set(
        (seats.filter(_AT_TABLE) | _just_played(seats).filter(away=True)).values_list("player", flat=True)
    )


def _just_played(seats: QuerySet[Seat]) -> QuerySet[Seat]:
    return seats.filter(match__status=Match.Status.FINISHED, match__ended_at__gt=timezone.now() - FRESH)


def _pause(last: Check, wanted: Collection[int]) -> timedelta:
    """Return how long to wait after the `last` check before checking again."""
    if not last.passed:
        return RETRY_AFTER
    bot = last.version.bot
    return FRESH if bot.pk in wanted or bot.forfeits_running else RECHECK_AFTER
