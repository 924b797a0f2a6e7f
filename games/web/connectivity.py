"""Noticing that this worker was cut off from the network, so that no bot is blamed for calls that it lost.

The worker asks PostgreSQL a question several times a second. A silence counts as being cut off.
"""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psycopg
from django.db import connection

from games.web.background import stopping

_ASK_EVERY_SECONDS = 0.2
_SILENCE_SECONDS = 1


class CutOffError(Exception):
    """The worker was cut off while it called a bot, so the outcome says nothing about the bot."""


@dataclass
class _Answers:
    latest: float = math.inf
    first_after_silence: float = -math.inf


_answers = _Answers()


def watch() -> None:
    """Start watching in a thread. On SQLite there is no other host to ask, so this does nothing."""
    if connection.vendor == "postgresql":
        threading.Thread(target=_keep_asking, name="connectivity", daemon=True).start()


def was_cut_off(since: float) -> bool:
    """Return whether a silence has ended since this `time.monotonic`, or is going on now."""
    return time.monotonic() - _answers.latest > _SILENCE_SECONDS or _answers.first_after_silence > since


def note_answer() -> None:
    now = time.monotonic()
    if now - _answers.latest > _SILENCE_SECONDS:
        _answers.first_after_silence = now
    _answers.latest = now


def _keep_asking() -> None:
    # The connection is not from the pool, where a wait on a busy worker would look like a silence.
    parameters = connection.get_connection_params()
    while not stopping.wait(_ASK_EVERY_SECONDS):
        with suppress(psycopg.Error), psycopg.connect(**parameters, autocommit=True) as own:
            while not stopping.wait(_ASK_EVERY_SECONDS):
                own.execute("SELECT 1")
                note_answer()
