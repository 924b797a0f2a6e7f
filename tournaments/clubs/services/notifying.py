"""Telling a club's members, and its webhooks, what is happening."""

from collections.abc import Callable, Iterable, Sequence

from games.accounts.models import Player
from games.notifications.models import Topic
from games.notifications.services import Action, notify
from tournaments.clubs.access import banned_clubs
from tournaments.clubs.models.club import Club
from tournaments.clubs.services.addresses import forget_changed_addresses


def notify_club(
    club: Club,
    topic: Topic,
    title: str,
    *,
    path: str,
    text: str = "",
    only: Iterable[Player] | None = None,
    actions: Callable[[Player], Sequence[Action]] = lambda player: (),
    mentions: Iterable[Player] = (),
    subject: str = "",
    key: str = "",
) -> None:
    """Notify the club's webhooks and each member who has accepted, or `only` these players. See `notify`."""
    if banned_clubs().filter(club=club).exists():
        return
    forget_changed_addresses(club)
    notify(
        Player.objects.filter(memberships__club=club, memberships__accepted=True) if only is None else only,
        topic,
        title,
        path=path,
        text=text,
        actions=actions,
        mentions=mentions,
        subject=subject,
        key=key,
        group=club.group,
        to_webhooks=only is None,
    )
