"""A bot that fetches its turns and posts its moves through the API, as a person does."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Self

from bots.kinds.base import Context, Finding, Kind
from bots.runner.answers import OK

if TYPE_CHECKING:
    from bots.models import Version

POLLED_WITHIN = timedelta(minutes=2)


@dataclass
class Polling(Kind):
    name = "polling"
    driven = False

    version: "Version"

    @classmethod
    def accepts(cls, url: str) -> bool:
        return not url

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls(version)

    def check(self, seconds: float, wake_seconds: float, context: Context) -> list[Finding]:
        tokens = self.version.bot.player.tokens.filter(revoked_at=None)
        if tokens.filter(last_used_at__gte=datetime.now(UTC) - POLLED_WITHIN).exists():
            return [Finding(decision="poll", verdict=OK, detail="", elapsed_ms=None)]
        detail = "The bot has not used its token in two minutes. Start it first."
        return [Finding(decision="poll", verdict="unreachable", detail=detail, elapsed_ms=None)]
