"""Web Push: a message encrypted for one browser (RFC 8291), and signed as this site's (RFC 8292)."""

import json
import time
from typing import Any

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from py_vapid import Vapid
from yarl import URL

from games.accounts.services.keys import Key
from games.notifications.sending.outbox import Message
from games.notifications.services import SENT_WITHIN

_CURVE = ec.SECP256R1()
_AUTH_BYTES = 16
_MOST_BODY_CHARACTERS = 300
"""A body this long, with the title and links, fits the 4,096 bytes that every push service takes."""
_SIGNATURE_SECONDS = 12 * 3600


def site_key() -> ec.EllipticCurvePrivateKey:
    """Return the key that signs pushes.

    A backup includes it, since a browser accepts only the key with which it subscribed.
    """
    return ec.derive_private_key(int.from_bytes(Key("web push").sign("vapid")[:31]), _CURVE)


def public_key() -> str:
    point = site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def check_keys(p256dh: str, auth: str) -> None:
    """Raise ValueError unless a message can be encrypted with a browser's keys."""
    ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, urlsafe_base64_decode(p256dh))
    if len(urlsafe_base64_decode(auth)) != _AUTH_BYTES:
        raise ValueError("The auth secret has the wrong length.")


def request_for(message: Message) -> tuple[bytes, dict[str, str]]:
    destination = message.destination
    body = http_ece.encrypt(
        json.dumps(_document(message), ensure_ascii=False).encode(),
        private_key=ec.generate_private_key(_CURVE),
        dh=urlsafe_base64_decode(destination.public_key),
        auth_secret=urlsafe_base64_decode(destination.secret),
    )
    site = destination.site_url
    claims = {
        "aud": str(URL(destination.address, encoded=True).origin()),
        "sub": site if site.startswith("https:") else f"mailto:{settings.DEFAULT_FROM_EMAIL}",
        "exp": int(time.time()) + _SIGNATURE_SECONDS,
    }
    # Turn off Vapid's strict check, which refuses a site whose address has a port.
    return body, Vapid(site_key(), conf={"no-strict": True}).sign(claims) | {
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(int(SENT_WITHIN.total_seconds())),
    }


def _document(message: Message) -> dict[str, Any]:
    """Return what service_worker.js shows."""
    *earlier, last = message.latest
    body = "\n".join(each.title for each in reversed(earlier)) or last.text
    return {
        "title": message.title,
        "body": body[:_MOST_BODY_CHARACTERS],
        "path": reverse("notifications") if earlier else last.path,
        "actions": [] if earlier else last.actions,
        "tag": last.subject or str(last.pk),
    }
