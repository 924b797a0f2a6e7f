"""A club's joining links, as its directors see them."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.accounts.services import tokens
from games.accounts.services.keys import Key
from tournaments.clubs.models.club import Club
from tournaments.clubs.models.joining import JoiningLink

_SECRET_BYTES = 24


@dataclass(frozen=True)
class LinkInfo:
    """This is a joining link as a director sees it.

    `name`, `number` and `email` come from the roster row that the link is for, if any.
    """

    id: int
    url: str | None
    status: str
    uses: int
    max_uses: int
    expires_at: datetime
    name: str | None
    number: int | None
    email: str | None


def links_of(club: Club) -> QuerySet[JoiningLink]:
    return club.joining_links.select_related("member__player")


def waiting_links(club: Club) -> QuerySet[JoiningLink]:
    """Return the live link of each member who has yet to join, by number."""
    waiting = club.joining_links.live().filter(member__claimed=False)
    return waiting.select_related("member__player").order_by("member__number")


def describe_links(links: Iterable[JoiningLink], origin: str) -> list[LinkInfo]:
    key = link_key()
    return [
        LinkInfo(
            id=link.pk,
            url=_url(link, key, origin),
            status=link.status,
            uses=link.uses,
            max_uses=link.max_uses,
            expires_at=link.expires_at,
            name=link.member.player.name if link.member else None,
            number=link.member.number if link.member else None,
            email=link.member.email if link.member else None,
        )
        for link in links
    ]


def _url(link: JoiningLink, key: Key, origin: str) -> str | None:
    """Return a link's address, or None if the link is not live or cannot be shown.

    After the site's secret key changes, a link still works but cannot be shown.
    """
    secret = derive_secret(link, key)
    can_show = link.status == "live" and tokens.digest(secret) == link.digest
    return f"{origin}/join/{secret}/" if can_show else None


def link_key() -> Key:
    return Key("joining link")


def derive_secret(link: JoiningLink, key: Key) -> str:
    """Return a link's secret, derived from `key`.

    Only the secret's hash is stored, so this is how directors can see the link again.
    """
    about = f"{link.club_id} {link.member_id} {link.created_at.timestamp():.6f}"
    return base64.urlsafe_b64encode(key.sign(about)[:_SECRET_BYTES]).decode()
