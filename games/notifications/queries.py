"""Reading a player's notifications and destinations."""

from django.db.models import QuerySet

from games.accounts.models import Player
from games.notifications.models import Destination, Notification


def notifications_of(viewer: Player, *, unread: bool = False) -> QuerySet[Notification]:
    own = Notification.objects.filter(player=viewer)
    return own.filter(read_at=None) if unread else own


def destinations_of(viewer: Player) -> QuerySet[Destination]:
    return Destination.objects.filter(player=viewer, link__revoked_at=None)


def webhooks_of(group: str) -> QuerySet[Destination]:
    return Destination.objects.filter(player=None, group=group)
