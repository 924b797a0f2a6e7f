"""This module estimates a person's strength on the ladder's scale.

The scale is points per round against two copies of the bot that the ladder rates at zero. What that bot
scored with the same cards is subtracted from each score, to remove most of the luck.
"""

from dataclasses import dataclass
from datetime import date

from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from tournaments.daily import deal
from tournaments.daily.models import Attempt
from tournaments.daily.queries.days import is_listed
from tournaments.standings.ranking.intervals import Estimate, Moments


@dataclass(frozen=True)
class Strength:
    """The estimate from all of a player's deals up to one date."""

    date: date
    deals: int
    estimate: Estimate


def strength_by_day(viewer: Player | None, player: Player) -> list[Strength]:
    """Return the estimate after each ranked deal, oldest first.

    An unlisted player's estimates are private.
    """
    if viewer != player and not is_listed(player):
        return []
    is_over = ~Q(status=Attempt.Status.PLAYING) | Q(day__ends_at__lte=timezone.now())
    attempts = Attempt.objects.filter(is_over, player=player, ranked=True).order_by("day")
    moments, found = Moments(), []
    for when, score, par in attempts.values_list("day", "score", "day__par"):
        moments.add(score - par, deal.ROUNDS)
        if estimate := moments.per_round():
            found.append(Strength(when, moments.matches, estimate))
    return found
