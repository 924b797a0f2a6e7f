"""Keeping a club's notifications in step with its members."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.accounts.models import Player
from games.notifications.models import Destination, Notification
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.signals import member_leaving, name_coming_off, players_merging


@receiver(member_leaving)
def _stop_telling_leaver(member: Member, **kwargs: Any) -> None:
    member.player.notifications.filter(group=member.club.group).delete()
    member.player.destinations.filter(group=member.club.group).delete()


@receiver(name_coming_off)
def _erase_name(player: Player, club: Club, **kwargs: Any) -> None:
    player.mentioned_in.filter(group=club.group).delete()


@receiver(players_merging)
def _pass_on_roster_address(duplicate: Player, into: Player, **kwargs: Any) -> None:
    """Move a merged duplicate's roster e-mail address to the member who stays.

    The duplicate's browsers are not moved, since a director could have added them.
    """
    taken = into.destinations.values("address")
    duplicate.destinations.exclude(group="").exclude(address__in=taken).update(player=into)


@receiver(post_delete, sender=Club)
def _erase_club(instance: Club, **kwargs: Any) -> None:
    Notification.objects.filter(group=instance.group).delete()
    Destination.objects.filter(group=instance.group).delete()
