"""Updating daily attempts when a match ends, a guest's matches pass to an account, or players are merged."""

from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.signals import guest_handed_over, match_advanced
from tournaments.clubs.signals import players_merging
from tournaments.daily.models import Attempt
from tournaments.daily.services import attempts


@receiver(match_advanced)
def count_result(match: Match, **kwargs: Any) -> None:
    if match.sealed_until and match.has_ended:
        attempts.settle(match.pk)


@receiver(guest_handed_over)
def follow_matches(guest: Player, to: Player, **kwargs: Any) -> None:
    """Move a guest's attempts to the account that took over their matches.

    Each becomes the account's one try of that day, and stays unranked.
    """
    Attempt.objects.filter(player=guest, match__created_by=to).update(player=to)


@receiver(players_merging)
def merge_attempts(duplicate: Player, into: Player, **kwargs: Any) -> None:
    attempts.merge(duplicate, into)
