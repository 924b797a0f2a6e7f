"""A bot that the server calls at its URL."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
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

    endpoint: Endpoint

    @classmethod
    def accepts(cls, url: str) -> bool:
        return bool(url)

    @classmethod
    def validate(cls, url: str, networks: Iterable[Network]) -> None:
        check_url(url, networks)

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls(Endpoint(version.url, version.bot.signing_secret))

    def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        now = datetime.now(UTC)
        body = request_body(observation | countdown(now + timedelta(seconds=seconds), now))
        reply = context.caller().post(self.endpoint, body, seconds)
        context.before_waiting()
        return judge(observation, body, context.host.wait(reply))

    def wake(self, observation: Observation, seconds: float, context: Context) -> Callable[[], Answer]:
        body = request_body(observation)
        reply = context.caller().post_until_up(self.endpoint, body, seconds)
        return lambda: judge(observation, body, context.host.wait(reply))


class WebhookAnswer(Answer):
    """An answer made from an HTTP reply."""

    reply: Reply

    def __init__(
        self,
        request: str,
        reply: Reply,
        verdict: str,
        detail: str = "",
        choice: list[str] | None = None,
        note: str = "",
    ) -> None:
        super().__init__(
            verdict=verdict,
            detail=detail,
            choice=choice,
            note=note,
            elapsed_ms=reply.elapsed_ms,
            request=request,
            text=reply.body.decode(errors="replace"),
            status=reply.status,
        )
        self.reply = reply


def judge(observation: Observation, request: str, reply: Reply) -> WebhookAnswer:
    answer = _judge(observation, reply)
    return WebhookAnswer(request, reply, answer.verdict, answer.detail, answer.choice, answer.note)


def _judge(observation: Observation, reply: Reply) -> Answer:
    status = reply.status or 0
    if 300 <= status < 400:
        return Answer(verdict="redirect", detail=f"The bot answered {status}. Redirects are not followed.")
    if status and not 200 <= status < 300:
        return Answer(verdict="bad_status", detail=f"The bot answered with status {status}, not 2xx.")
    if observation["decision"] is None and status:  # A wake-up call needs only a 2xx.
        return Answer()
    if reply.cause:
        return Answer(verdict=reply.cause, detail=reply.detail)
    return judge_json(observation, reply.body)
