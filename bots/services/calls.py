"""Calls that the server makes to a bot outside any match."""

import json
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from bots.calling.client import Caller, Endpoint, caller_for
from bots.models import Bot, Call, Version
from bots.runner.answers import Answer, judge, request_body
from bots.services.bots import check_manages
from bots.thinking import wait_for
from games.accounts.models import Player
from games.accounts.services import limits
from games.refusals import ConflictError
from games.rules.clock import countdown
from games.rules.observation import Observation
from games.services.matches import BOT_SECONDS_PER_MOVE


def server_caller() -> Caller:
    return caller_for(tuple(settings.BOT_NETWORKS))


def ask(version: Version, observation: Observation, seconds: float = BOT_SECONDS_PER_MOVE) -> Answer:
    now = timezone.now()
    observation = observation | countdown(now + timedelta(seconds=seconds), now)
    body = request_body(observation)
    reply = server_caller().post(Endpoint(version.url, version.bot.signing_secret), body, seconds)
    return judge(observation, body, wait_for(reply))


def resend(bot: Bot, call: Call, *, by: Player) -> Answer:
    """Put a logged position to the bot's current version. Nothing is played or stored."""
    check_manages(bot, by=by)
    if not call.match.has_ended:
        raise ConflictError("That match is still being played. Try again when it ends.", code="not_finished")
    if not call.request or bot.current is None or not bot.current.url:
        raise ConflictError(
            "Only a webhook call can be sent again, and to a webhook bot.", code="not_a_webhook"
        )
    limits.spend("resent positions", by)
    return ask(bot.current, json.loads(call.request))
