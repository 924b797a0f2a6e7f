"""Sending e-mail through the operator's mail server."""

import logging
import smtplib
import threading
from email.utils import make_msgid
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, SafeMIMEMultipart, SafeMIMEText
from django.template.loader import render_to_string
from django.urls import reverse

from games.notifications.models import Destination
from games.notifications.sending import outbox
from games.web.background import release_connection, stopping

logger = logging.getLogger(__name__)

_senders = threading.BoundedSemaphore(3)
"""This limits the threads that a slow mail server can hold, and our connections to that server."""


def send_due() -> None:
    if not _senders.acquire(blocking=False):
        return
    try:
        while not stopping.is_set() and (destination := outbox.due(Destination.Kind.EMAIL).first()):
            if message := outbox.claim(destination, 3 * settings.EMAIL_TIMEOUT):
                _send(message)
    finally:
        _senders.release()


def _send(message: outbox.Message) -> None:
    email = _compose(message)
    release_connection()
    try:
        email.send()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, reason)] = error.recipients.values()
        # Codes 550, 551 and 553 mean a bad address, except with 5.7.x, which means that the server will not
        # relay for us.
        gone = code in (550, 551, 553) and not reason.startswith(b"5.7.")
        detail = f"The mail server refused the address, with code {code}."
        logger.warning("%s: %s", message.destination, detail)
        outbox.record_failure(message, detail, gone=gone, our_fault=not gone)
    except OSError as error:
        logger.error("Could not send e-mail (%s). Check EMAIL_URL.", type(error).__name__)
        outbox.record_failure(message, "This site's mail server is not working.", our_fault=True)
    except ValueError:
        outbox.record_failure(message, "Mail cannot be sent to an address of this form.", gone=True)
    else:
        outbox.record_success(message)


def _compose(message: outbox.Message) -> EmailMessage:
    destination = message.destination
    unsubscribe = message.url(reverse("unsubscribe", args=[destination.secret]))
    context = {
        "message": message,
        "destination": destination,
        "site": destination.site_url,
        "more": len(message.notifications) - len(message.latest),
        "confirm": message.url(reverse("confirm-address", args=[destination.secret])),
        "unsubscribe": unsubscribe,
    }
    headers = {
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=urlsplit(destination.site_url).hostname),
    }
    if destination.status == Destination.Status.NEW:
        subject, template = "Confirm your address for Sergeant Major", "notifications/confirm.txt"
    else:
        subject, template = message.title, "notifications/message.txt"
    return _Email(subject, render_to_string(template, context), to=[destination.address], headers=headers)


class _Email(EmailMessage):
    def message(self) -> SafeMIMEText | SafeMIMEMultipart:
        """Build the e-mail with each header on one line.

        Mail programs cannot read an unsubscribe link that is folded over several lines.
        """
        made: SafeMIMEText | SafeMIMEMultipart = super().message()
        made.policy = made.policy.clone(max_line_length=998)
        return made
