"""A revision is a random value that every process shares, and that tells whether a cached copy is current.

A write raises a revision by discarding it after the commit. Each copy is cached with the revisions that were
read before its data, and is used only while they are unchanged. sgtmajor.server.caching says which pages
follow which revisions.
"""

import hashlib
import logging
import secrets
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar, cast

from django.core.cache import BaseCache, caches
from django.db import transaction
from django.http import HttpRequest
from redis import RedisError

logger = logging.getLogger(__name__)

T = TypeVar("T")
Revisions = dict[str, str]

SITE = "site"
"""Raised by a change that any page might show, such as a new name, a ban or a new member."""
RIGHTS = "rights"
"""Raised with SITE, but it does not lapse. While it stands, each visitor stays in the same audience."""
LISTS = "lists"
"""Raised by every change. The pages that draw on many events or matches follow it."""
LIFE_SECONDS = 30
"""SITE lapses after this long, since pages also change with the time, as when a deadline passes."""
IN_REQUEST = "sgtmajor.revisions"
"""The key in `request.META` of the revisions that the page follows."""
ONLY_SHARED = "shared"
"""The query parameter that asks for only the parts of a page that are the same for a whole audience."""
AUDIENCE = "sgtmajor.audience"
"""The key in `request.META` where a view names the visitor's audience, if all of them get the same reply."""


def of_tournament(tournament_id: int) -> str:
    return f"tournament-{tournament_id}"


def read(names: Iterable[str]) -> Revisions:
    """Return the named revisions.

    If Redis is down, new values are returned, so that nothing cached matches them.
    """
    new = {name: secrets.token_hex(8) for name in names}
    try:
        found = _store().get_many(new)
        return {name: found.get(name) or _start(name, new[name]) for name in new}
    except RedisError:
        return new


def raise_on_commit(name: str) -> None:
    """Put whatever was cached under this revision, or under LISTS, out of date."""

    def forget() -> None:
        try:
            _store().delete_many({name, LISTS, RIGHTS} if name == SITE else {name, LISTS})
        except RedisError as error:
            logger.debug("Could not raise a revision (%s).", type(error).__name__)

    transaction.on_commit(forget)


def _start(name: str, value: str) -> str:
    """Store a revision, unless another process has just stored it.

    Only SITE needs to lapse, since every page follows it.
    """
    return str(_store().get_or_set(name, value, LIFE_SECONDS if name == SITE else 3600))


@cache
def _store() -> BaseCache:
    """Return one connection for the process. Through `caches[...]`, each request would dial Redis anew."""
    return caches.create_connection("revisions")


def key_for(request: HttpRequest, *parts: object) -> str:
    """Return a cache key for a part of this page. `parts` must hold each right that affects it."""
    current = request.META.get(IN_REQUEST) or secrets.token_hex(8)
    query = [each for each in request.GET.lists() if each[0] != ONLY_SHARED]
    return hashlib.sha256(repr((current, request.path, query, parts)).encode()).hexdigest()


def shared(request: HttpRequest, make: Callable[[], T], *parts: object) -> T:
    """Return what `make` returns, calling it once for all the requests that have the same `key_for`."""
    return cast("T", caches["template_fragments"].get_or_set(key_for(request, *parts), make, LIFE_SECONDS))
