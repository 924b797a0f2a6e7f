"""Two stamps that change whenever what pages show may have. They live in the cache that processes share."""

import logging
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.core.cache import BaseCache, caches
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from redis import RedisError

from games.play.models.match import Match
from games.play.signals import match_advanced

logger = logging.getLogger(__name__)

_WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')
# These change with every card or every second. A match's rounds and its end are noted from its signal.
_RESTLESS = re.compile(r"games_|django_|accounts_(usage|token)$|bots_(call|pin)$")
_written: ContextVar[set[str] | None] = ContextVar("written", default=None)


class Stamps(NamedTuple):
    edits: str
    """Changes with each request that stores something, apart from a move."""
    progress: str
    """Changes with anything else that is stored, apart from a card within a round."""


def stamps() -> Stamps | None:
    """None if the cache is away, for then changes go unnoted."""
    try:
        found = _shared_cache().get_many(Stamps._fields)
        return Stamps(*(found.get(name) or _renew(name) for name in Stamps._fields))
    except RedisError:
        return None


@contextmanager
def noting_edits() -> Iterator[None]:
    """If the block writes to the database, renew the stamp for edits when it ends."""
    written: set[str] = set()
    token = _written.set(written)
    try:
        yield
    finally:
        _written.reset(token)
        if written - {"accounts_usage"}:
            _renew("edits")


@cache
def _shared_cache() -> BaseCache:
    """Django's `cache` is one for each context, so under the gateway every request would dial Redis anew."""
    return caches.create_connection("default")


def _note_progress() -> None:
    _renew("progress")


def _renew(name: str) -> str:
    stamp = secrets.token_hex(8)
    try:
        _shared_cache().set(name, stamp, None)
    except RedisError as error:
        logger.debug("Could not note a change (%s).", type(error).__name__)
    return stamp


@receiver(match_advanced)
def _note_new_round(match: Match, **kwargs: Any) -> None:
    _note_once(match.pk, match.status, match.round_number)


@lru_cache(maxsize=4096)
def _note_once(*stage: object) -> None:
    _note_progress()


@receiver(connection_created)
def _watch_writes(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if _note_write not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _note_write)


def _note_write(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Watching the queries themselves means that no new feature can forget to."""
    result = execute(sql, params, many, context)
    written = _WRITE.match(sql) if isinstance(sql, str) else None
    # SQLite counts the rows of an INSERT … RETURNING only once they are fetched.
    if written and (context["cursor"].rowcount or "RETURNING" in sql):
        connection = context["connection"]
        if (edited := _written.get()) is not None:
            edited.add(written[1])
        elif not _RESTLESS.match(written[1]) and all(
            queued[1] is not _note_progress for queued in connection.run_on_commit
        ):
            connection.on_commit(_note_progress)
    return result
