"""This module tracks which players are looking at which subjects right now.

The record is kept in the cache, since an open page renews it every few seconds.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from django.core.cache import BaseCache, caches
from redis import RedisError

Look = tuple[int | None, str]
"""A player's id and a subject."""

GRACE_SECONDS = 10


def note_looking(player_id: int, subject: str, seconds: float = 0) -> None:
    """Record that a player is looking at a subject, for the next `seconds`."""
    with suppress(RedisError):
        _store().set(_key((player_id, subject)), True, seconds + GRACE_SECONDS)


def watched(looks: Iterable[Look]) -> set[Look]:
    """Return the (player id, subject) pairs in `looks` for which the player is looking right now.

    While Redis is down, the result is empty.
    """
    by_key = {_key(look): look for look in looks if all(look)}
    try:
        return {by_key[key] for key in _store().get_many(by_key)}
    except RedisError:
        return set()


def _key(look: Look) -> str:
    return f"looking-{look[0]}-{look[1]}".replace(" ", "-")


@cache
def _store() -> BaseCache:
    return caches.create_connection("presence")
