"""A bot that the server calls at its URL."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Self

from bots.kinds.answers import request_body
from bots.kinds.base import Answer, Context, Kind, judge_json
from games.rules.clock import countdown
from games.rules.observation import Observation
from games.web.outbound.addresses import Network, check_url
from games.web.outbound.client import Endpoint, Reply

if TYPE_CHECKING:
    from bots.workshop.models.bot import Version


@dataclass
class Webhook(Kind):
    name = "webhook"
    sleeps = True

    url: str
    secret: str | None = None
    skip_forced: bool = False

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.url, self.secret, noun="bot")

    @classmethod
    def accepts(cls, url: str) -> bool:
        return bool(url)

    @classmethod
    def validate(cls, url: str, networks: Iterable[Network]) -> None:
        check_url(url, networks)

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls(version.url, version.bot.signing_secret, version.bot.skip_forced)

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        now = datetime.now(UTC)
        body = request_body(observation | countdown(now + timedelta(seconds=seconds), now))
        reply = context.caller().post(self.endpoint, body, seconds)
        await context.before_waiting()
        return judge(observation, body, await context.host.wait(reply))

    def wake(
        self, observation: Observation, seconds: float, context: Context
    ) -> Callable[[], Awaitable[Answer]]:
        body = request_body(observation)
        reply = context.caller().post_until_up(self.endpoint, body, seconds)

        async def outcome() -> Answer:
            return judge(observation, body, await context.host.wait(reply))

        return outcome


def judge(observation: Observation, request: str, reply: Reply) -> Answer:
    text = reply.body.decode(errors="replace")
    answer = _judge(observation, reply)
    return replace(answer, elapsed_ms=reply.elapsed_ms, request=request, text=text, status=reply.status)


def _judge(observation: Observation, reply: Reply) -> Answer:
    status = reply.status or 0
    if 300 <= status < 400:
        return Answer(verdict="redirect", detail=f"The bot answered {status}. Redirects are not followed.")
    if status and not 200 <= status < 300:
        return Answer(verdict="bad_status", detail=f"The bot answered with status {status}, not 2xx.")
    if observation["decision"] is None and status:  # A wake-up call needs only a 2xx status.
        return Answer()
    if reply.cause:
        return Answer(verdict=reply.cause, detail=reply.detail)
    return judge_json(observation, reply.body)
