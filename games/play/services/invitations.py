"""Telling someone that a seat is kept for them, or for their bot."""

from django.urls import reverse

from games.accounts.models import Player
from games.notifications.models import Topic
from games.notifications.services import match_subject, notify, withdraw
from games.play.models.match import Match


def send(match: Match, player: Player, *, by: Player) -> None:
    notify(
        player,
        Topic.INVITATION,
        f"{by.name} invites {'you' if player.is_human else player.name} to play",
        path=reverse("match", args=[match.pk]),
        mentions=[by],
        subject=match_subject(match.pk),
    )


def take_back(match: Match, player: Player | None = None) -> None:
    """Remove one player's invitation from their notifications, or else everyone's."""
    withdraw(Topic.INVITATION, match_subject(match.pk), player=player and (player.owner or player))
