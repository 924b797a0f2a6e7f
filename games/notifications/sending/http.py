"""Posting pushes and webhooks, all at once, through the client that guards bots' URLs."""

import logging
from concurrent.futures import Future, as_completed
from http import HTTPStatus

from django.conf import settings

from games.notifications.models import Destination
from games.notifications.sending import outbox, push, webhook
from games.web.background import release_connection
from games.web.outbound.client import Endpoint, Reply, caller_for

logger = logging.getLogger(__name__)

KINDS = (Destination.Kind.PUSH, Destination.Kind.WEBHOOK)
REPLY_SECONDS = 10
MOST_AT_ONCE = 200


def send_due() -> None:
    caller = caller_for(tuple(settings.BOT_NETWORKS))
    calls: dict[Future[Reply], outbox.Message] = {}
    for destination in list(outbox.due(*KINDS)[:MOST_AT_ONCE]):
        if not (message := outbox.claim(destination, 2 * REPLY_SECONDS)):
            continue
        try:
            body, headers = (push if destination.kind == Destination.Kind.PUSH else webhook).request_for(
                message
            )
        except Exception:  # One message that cannot be made must not hold up the others.
            logger.exception("Could not make a message for %s.", destination)
            outbox.record_failure(message, "The message could not be made.")
            continue
        endpoint = Endpoint(destination.address, noun="receiver")
        calls[caller.post_bytes(endpoint, body, headers, REPLY_SECONDS)] = message
    release_connection()
    for call in as_completed(calls):
        _record(calls[call], call.result())
        release_connection()


def _record(message: outbox.Message, reply: Reply) -> None:
    if reply.status is None:
        outbox.record_failure(message, reply.detail, gone=reply.cause == "blocked")
    elif 200 <= reply.status < 300:
        outbox.record_success(message)
    else:
        has_lapsed = (
            reply.status == HTTPStatus.NOT_FOUND and message.destination.kind == Destination.Kind.PUSH
        )
        gone = has_lapsed or reply.status == HTTPStatus.GONE
        outbox.record_failure(message, f"The receiver answered with status {reply.status}.", gone=gone)
