"""Calls that the server makes to a bot outside any match."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.conf import settings

from bots.kinds import KINDS, thinking
from bots.kinds.base import Answer, Context, Host
from bots.kinds.blocking import run_blocking
from bots.kinds.fair_queue import on_behalf_of
from bots.workshop.access import check_manages
from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Call
from bots.workshop.services import uploads
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.services.matches import ARENA_SECONDS_PER_MOVE
from games.web.outbound.client import Caller, caller_for
from games.web.refusals import ConflictError

T = TypeVar("T")


def server_caller() -> Caller:
    return caller_for(tuple(settings.BOT_NETWORKS))


class _OutsideMatchHost(Host):
    async def wait(self, future: Future[T]) -> T:
        return thinking.wait_for(future)

    async def think(self, function: Callable[..., T], *args: Any) -> T:
        return thinking.for_bots.run(function, *args)

    async def think_in_sandbox(self, function: Callable[..., T], *args: Any) -> T:
        return await self.wait(thinking.sandboxes_for_bots.submit(None, function, *args))


def outside_a_match() -> Context:
    return Context(_OutsideMatchHost(), server_caller)


def resend(bot: Bot, call: Call, *, by: Player) -> Answer:
    """Send a logged position to the bot's current version. Nothing is played or stored."""
    check_manages(bot, by=by)
    if not call.match.has_ended:
        raise ConflictError("That match is still being played. Try again when it ends.", code="not_finished")
    if not call.request or bot.current is None or not KINDS[bot.current.kind].driven:
        raise ConflictError(
            "A polling bot's move cannot be sent again, nor any to a polling bot.", code="not_a_webhook"
        )
    if not uploads.can_run_now([bot.current]):
        raise ConflictError("The sandbox is still being built. Try again in a minute.", code="not_ready")
    limits.spend("resent positions", by)
    move_ms = call.match.seats.filter(player=bot.pk).values_list("move_ms", flat=True).first()
    seconds = move_ms / 1000 if move_ms else ARENA_SECONDS_PER_MOVE
    with on_behalf_of(bot.player.owner_id):
        return run_blocking(bot.current.load().ask(json.loads(call.request), seconds, outside_a_match()))
