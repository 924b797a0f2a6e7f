"""Signatures by the Standard Webhooks scheme."""

import base64
import secrets
from datetime import UTC, datetime

from standardwebhooks import Webhook


def new_signing_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, body: str, message_id: str = "") -> dict[str, str]:
    message_id, now = message_id or f"msg_{secrets.token_hex(12)}", datetime.now(UTC)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
