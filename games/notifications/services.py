"""Storing notifications. A worker sends them later: see `sending`."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import Truncator

from games.accounts.models import Player
from games.notifications.models import TEXT_LENGTH, TITLE_LENGTH, Delivery, Destination, Notification, Topic

KEPT_FOR = timedelta(days=60)
SENT_WITHIN = timedelta(days=2)
"""A notification that could not be sent in this time appears only in the list on the site."""


class Action(NamedTuple):
    """A link that answers a notification. It may hold a secret, so no webhook gets it."""

    label: str
    path: str


@transaction.atomic(savepoint=False)
def notify(
    to: Player | Iterable[Player],
    topic: Topic,
    title: str,
    *,
    path: str,
    text: str = "",
    actions: Callable[[Player], Sequence[Action]] = lambda player: (),
    mentions: Iterable[Player] = (),
    subject: str = "",
    key: str = "",
    group: str = "",
    to_webhooks: bool = False,
) -> None:
    """Store a notification for each player, in the caller's transaction. A bot's author gets the bot's.

    `title` and `text` are plain text, and must hold only what every recipient may see. `mentions` are the
    players named in them. The notification replaces older ones with the same topic and `subject`. Anyone who
    has already had one with this `key` is skipped. With `to_webhooks`, the `group`'s webhooks get it too.
    """
    ids = {player.owner_id or player.pk for player in ([to] if isinstance(to, Player) else to)}
    people = Player.objects.filter(pk__in=ids, is_deleted=False, ban=None).exclude(kind=Player.Kind.HOUSE)
    recipients: list[Player | None] = [*people, *([None] if to_webhooks else [])]
    drafts = [
        Notification(
            player=player,
            group=group,
            topic=topic,
            title=Truncator(" ".join(title.split())).chars(TITLE_LENGTH)[:TITLE_LENGTH],
            text=Truncator(text).chars(TEXT_LENGTH),
            path=path,
            actions=[action._asdict() for action in actions(player)] if player else [],
            subject=subject,
            key=key,
        )
        for player in recipients
    ]
    Notification.objects.bulk_create(drafts, ignore_conflicts=True)
    stored: dict[int | None, UUID] = dict(
        Notification.objects.filter(pk__in=[each.pk for each in drafts]).values_list("player", "pk")
    )
    if not stored:
        return
    theirs = Q(player__in=stored.keys() - {None})
    if None in stored:
        theirs |= Q(player=None, group=group)
    if subject:
        Notification.objects.filter(theirs, topic=topic, subject=subject).exclude(
            pk__in=stored.values()
        ).delete()
    Mention = Notification.mentions.through  # noqa: N806
    Mention.objects.bulk_create(
        Mention(notification_id=pk, player=player) for player in set(mentions) for pk in stored.values()
    )
    listening = Destination.objects.filter(theirs, group__in=["", group], status=Destination.Status.ACTIVE)
    Delivery.objects.bulk_create(
        Delivery(notification_id=stored[destination.player_id], destination=destination)
        for destination in listening
        if topic in destination.topics
    )


def withdraw(topic: Topic, subject: str, *, player: Player | None = None) -> None:
    """Delete the notifications about a subject that is out of date, including any not yet sent."""
    stale = Notification.objects.filter(topic=topic, subject=subject)
    (stale.filter(player=player) if player else stale).delete()


def match_subject(match_id: UUID) -> str:
    """Return the subject of a match's notifications.

    They are not sent to someone who is looking at the match's table.
    """
    return f"match {match_id}"


def mark_read(ids: Iterable[UUID] | None = None, *, by: Player) -> None:
    unread = by.notifications.filter(read_at=None)
    (unread if ids is None else unread.filter(pk__in=ids)).update(read_at=timezone.now())


def erase_mentions(players: Iterable[Player]) -> None:
    """Delete the notifications that name these players."""
    Notification.objects.filter(mentions__in=players).delete()


def erase(player: Player) -> None:
    """Delete a player's notifications and destinations, and the notifications that name them."""
    erase_mentions([player])
    player.notifications.all().delete()
    player.destinations.all().delete()


def prune() -> None:
    now = timezone.now()
    Delivery.objects.filter(notification__created_at__lt=now - SENT_WITHIN).delete()
    Notification.objects.filter(created_at__lt=now - KEPT_FOR).delete()
    Destination.objects.filter(link__revoked_at__isnull=False).delete()
