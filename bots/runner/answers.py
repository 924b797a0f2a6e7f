"""Judging a webhook bot's reply."""

import json
import re
from dataclasses import dataclass
from typing import Any

from bots.calling.client import Reply
from games.rules.decisions import Decision, check_choice
from games.rules.errors import ChoiceError
from games.rules.observation import Observation

OK = "ok"
VERDICTS = (
    OK,
    "timeout",
    "unreachable",
    "blocked",
    "redirect",
    "bad_status",
    "too_large",
    "garbled",
    "illegal",
)
NOTE_LENGTH = 200


@dataclass(frozen=True)
class Answer:
    """One call and what came of it."""

    request: str
    reply: Reply
    verdict: str
    detail: str = ""
    choice: list[str] | None = None
    note: str = ""


def request_body(observation: Observation) -> str:
    return json.dumps(observation, separators=(",", ":"))


def judge(observation: Observation, request: str, reply: Reply) -> Answer:
    """A wake-up call, which has no decision, needs only a 2xx."""
    status = reply.status or 0
    if 300 <= status < 400:
        return Answer(request, reply, "redirect", f"The bot answered {status}. Redirects are not followed.")
    if status and not 200 <= status < 300:
        return Answer(request, reply, "bad_status", f"The bot answered with status {status}, not 2xx.")
    if observation["decision"] is None and status:
        return Answer(request, reply, OK)
    if reply.cause:
        return Answer(request, reply, reply.cause, reply.detail)
    document = _json_object(reply.body)
    note = storable(document["note"], NOTE_LENGTH) if isinstance(document.get("note"), str) else ""
    if "choice" not in document:
        return Answer(
            request, reply, "garbled", 'The reply must be JSON such as {"choice": ["KS"]}.', note=note
        )
    try:
        decision = Decision(observation["seat"], **observation["decision"])
        return Answer(
            request,
            reply,
            OK,
            choice=check_choice(decision, document["choice"], observation["hand"]),
            note=note,
        )
    except ChoiceError as error:
        return Answer(request, reply, verdict_on_refused(document["choice"]), str(error), note=note)


def verdict_on_refused(choice: object) -> str:
    return (
        "illegal" if isinstance(choice, list) and all(isinstance(item, str) for item in choice) else "garbled"
    )


def storable(text: str, length: int) -> str:
    """A bot's text, cut short, without the characters that a database would refuse."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text[:length])


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}
