"""This module builds a webhook's message.

Discord shows its `content`, Slack shows its `text`, and a program reads its list of notifications.
"""

import hashlib
import html
import json
import re
from collections.abc import Callable

from games.notifications.sending.outbox import Message
from games.web.outbound.signing import signed_headers

_MOST_CHAT_CHARACTERS = 2000  # This is Discord's limit.
_MOST_TEXT_CHARACTERS = 400
_DISCORD_MARKUP = re.compile(r"[\\*_~|`<>#\[\]:-]")
_NO_PREVIEWS = 4  # This is Discord's SUPPRESS_EMBEDS flag.


def request_for(message: Message) -> tuple[bytes, dict[str, str]]:
    document = {
        "type": "notifications",
        "notifications": [
            {
                "id": str(each.pk),
                "topic": each.topic,
                "title": each.title,
                "text": each.text,
                "url": message.url(each.path),
                "created_at": each.created_at.isoformat(),
            }
            for each in message.notifications
        ],
        "content": _chat_text(message, lambda text: _DISCORD_MARKUP.sub(r"\\\g<0>", text)),
        "allowed_mentions": {"parse": []},
        "flags": _NO_PREVIEWS,
        "text": _chat_text(message, lambda text: html.escape(text, quote=False)),
        "mrkdwn": False,
    }
    body = json.dumps(document)
    contents = repr((message.destination.pk, [each.pk for each in message.notifications]))
    # Derive the id from the contents, so that a retry has the same id as the first try.
    message_id = f"msg_{hashlib.sha256(contents.encode()).hexdigest()[:24]}"
    headers = signed_headers(message.destination.secret, body, message_id)
    return body.encode(), headers | {"Content-Type": "application/json"}


def _chat_text(message: Message, escape: Callable[[str], str]) -> str:
    """Return chat text that shows as many of the latest notifications as fit, and counts the rest."""
    parts: list[str] = []
    for each in reversed(message.latest):
        words = f"{each.title}\n{each.text[:_MOST_TEXT_CHARACTERS]}".strip()
        # A zero-width space stops @everyone and @channel from pinging the chat's members.
        part = escape(words).replace("@", "@\u200b")[:1200] + "\n" + message.url(each.path)
        if parts and len("\n\n".join([part, *parts])) > _MOST_CHAT_CHARACTERS - 100:
            break
        parts.insert(0, part)
    if more := len(message.notifications) - len(parts):
        parts.append(f"And {more} more.")
    return "\n\n".join(parts)
