"""Guests' sessions in a backup. A guest has no password, so the session is the only way to their matches.

Other sessions are left out, since a backup's reader could use them to act as an account.
"""

from datetime import datetime

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.accounts.models import Player, User

GUEST_SESSION_SECONDS = 365 * 24 * 3600
"""A guest's session lasts far longer than an account's, since a guest has no other way in."""


def export_sessions() -> list[tuple[str, int, str]]:
    """Return the key, the user's id and the expiry of each guest's live session."""
    guests = {str(pk) for pk in Player.objects.filter(kind=Player.Kind.GUEST).values_list("user", flat=True)}
    return [
        (session.session_key, int(user), session.expire_date.isoformat())
        for session in Session.objects.filter(expire_date__gt=timezone.now()).iterator()
        if (user := session.get_decoded().get(SESSION_KEY)) in guests
    ]


def import_sessions(sessions: list[tuple[str, int, str]]) -> None:
    """Sign exported sessions with this site's secret key, so that the guests' cookies work here."""
    users = User.objects.in_bulk([user for _, user, _ in sessions])
    for key, user, expiry in sessions:
        store = SessionStore()
        store[SESSION_KEY], store[HASH_SESSION_KEY] = str(user), users[user].get_session_auth_hash()
        store[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        store.set_expiry(GUEST_SESSION_SECONDS)
        data = store.encode(dict(store.items()))
        Session(session_key=key, session_data=data, expire_date=datetime.fromisoformat(expiry)).save()
