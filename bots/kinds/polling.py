"""A bot that fetches its turns and posts its moves through the API, as a person does."""

import statistics
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Self

from bots.kinds.answers import OK
from bots.kinds.base import Context, Finding, Kind

if TYPE_CHECKING:
    from bots.workshop.models.bot import Version

POLLED_WITHIN = timedelta(minutes=2)
_MOVES_TIMED = 20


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

    async def check(self, seconds: float, wake_seconds: float, context: Context) -> list[Finding]:
        tokens = self.version.bot.player.tokens.filter(revoked_at=None)
        if not tokens.filter(last_used_at__gte=datetime.now(UTC) - POLLED_WITHIN).exists():
            detail = "The bot has not used its token in two minutes. Start it first."
            return [Finding(decision="poll", verdict="unreachable", detail=detail, elapsed_ms=None)]
        usual_ms = self._usual_ms()
        if usual_ms and usual_ms > seconds * 1000:
            detail = (
                f"Its latest moves took {usual_ms / 1000:.1f} seconds each, and the clock gives {seconds:g}. "
                "Once it is faster, play a practice match or add a version."
            )
            return [Finding(decision="poll", verdict="timeout", detail=detail, elapsed_ms=usual_ms)]
        return [Finding(decision="poll", verdict=OK, detail="", elapsed_ms=usual_ms)]

    def _usual_ms(self) -> int | None:
        """Return the median time of the bot's logged moves. A polling bot cannot be sent a test position."""
        times = self.version.move_times_ms(_MOVES_TIMED)
        return round(statistics.median(times)) if times else None
