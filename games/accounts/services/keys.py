"""Signing keys for values that must survive a move to another machine, such as a shared pad's link.

Each is made from the site's secret key, unless a restore brought the old site's. A backup holds these keys
but not the secret key itself, which would let its reader forge a link that sets a password.
"""

import hashlib
import hmac

from django.conf import settings

from games.accounts.models import RestoredKey

# Each key is derived as in Django's `salted_hmac`, with this hash. Existing links depend on that.
_HASHES = {
    "friendly pad": "sha256",
    "joining link": "sha256",
    "arena seating": "sha1",
    "calendar": "sha256",
    "web push": "sha256",
}


class Key:
    """A Key signs values for one purpose. Creating an instance costs a query."""

    def __init__(self, purpose: str) -> None:
        restored = RestoredKey.objects.filter(purpose=purpose).values_list("key", flat=True).first()
        self._key = bytes.fromhex(restored or from_secret_key()[purpose])
        self._hash = _HASHES[purpose]

    def sign(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(), self._hash)


def from_secret_key() -> dict[str, str]:
    """Return each purpose's key, in hex, as this site's secret key makes it."""
    return {
        purpose: hashlib.new(name, f"{purpose}{settings.SECRET_KEY}".encode()).hexdigest()
        for purpose, name in _HASHES.items()
    }


def adopt(keys: dict[str, str]) -> None:
    """Store a backup's keys, unless its tables already hold keys from a still earlier site."""
    rows = [RestoredKey(purpose=purpose, key=key) for purpose, key in keys.items()]
    RestoredKey.objects.bulk_create(rows, ignore_conflicts=True)
