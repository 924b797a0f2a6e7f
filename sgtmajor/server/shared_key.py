"""Refusing to start with a secret key other than that of the site's running processes.

A host with a data folder of its own makes a key of its own. It would then sign people out, and give them
links that the other hosts refuse.
"""

import time
from contextlib import suppress

from django.core.cache import cache
from django.core.management import CommandError
from django.utils.crypto import salted_hmac
from redis import RedisError

from sgtmajor.server.lifecycle import repeat_in_thread

_NAME = "key in use"
_LIFE_SECONDS = 10


def require_shared_key() -> None:
    """Raise CommandError if a running process has another key. Otherwise keep announcing ours."""
    if not _announce():
        time.sleep(_LIFE_SECONDS + 1)  # The others may just have stopped, for the key to be changed.
        if not _announce():
            raise CommandError(
                "Another process of this site is running with a different secret key. Give every host the "
                "same SGTMAJOR_SECRET_KEY. A key that was made for you is in the data folder, in secret-key."
            )
    repeat_in_thread(_announce, every=_LIFE_SECONDS / 5)


def _announce() -> bool:
    """Store our key's fingerprint for a while, or return False if another is there."""
    ours = salted_hmac(_NAME, "", algorithm="sha256").hexdigest()
    with suppress(RedisError):  # The site runs on while Redis is down.
        if cache.get_or_set(_NAME, ours, _LIFE_SECONDS) != ours:
            return False
        cache.touch(_NAME, _LIFE_SECONDS)
    return True
