"""Keeping deleted and banned players out of notifications."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from games.accounts.models import Ban, Player
from games.notifications import services


@receiver(post_save, sender=Player)
def _erase_deleted_player(instance: Player, **kwargs: Any) -> None:
    if instance.is_deleted:
        services.erase(instance)


@receiver(post_save, sender=Ban)
def _erase_banned_name(instance: Ban, **kwargs: Any) -> None:
    services.erase_mentions([instance.player])
