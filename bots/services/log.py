"""A bot's private log of recent calls."""

import json
import statistics
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from bots.kinds.base import Answer
from bots.models import Bot, Call, Check, Pin, Version
from bots.runner import table
from bots.runner.answers import NOTE_LENGTH, OK, storable
from games.accounts.models import Player
from games.models import Match

CALLS_KEPT = 200
"""Of sound calls, and as many again of failed ones, for each bot."""
CHECKS_KEPT = 10
KEPT_FOR = timedelta(days=30)
REPLY_LENGTH = 1000


def record_calls(match: Match, calls: Sequence[tuple[Version, table.Call]]) -> None:
    Call.objects.bulk_create(
        Call(
            bot_id=version.bot_id,
            version=version,
            match=match,
            match_version=call.version,
            decision=call.decision_type or "wake",
            request=call.answer.request,
            **outcome(call.answer),
        )
        for version, call in calls
    )


def outcome(answer: Answer) -> dict[str, object]:
    return {
        "reply": storable(answer.text, REPLY_LENGTH),
        "status": answer.status,
        "elapsed_ms": answer.elapsed_ms,
        "verdict": answer.verdict,
        "detail": answer.detail,
        "note": answer.note,
    }


def record_polled_move(
    match_id: UUID, player: Player, move: dict[str, object], *, verdict: str = OK, detail: str = ""
) -> None:
    if pin := Pin.objects.select_related("seat").filter(seat__match=match_id, seat__player=player).first():
        Call.objects.create(
            bot_id=player.pk,
            version_id=pin.version_id,
            match_id=match_id,
            match_version=move["version"],  # type: ignore[misc]
            reply=json.dumps({"choice": move["choice"]})[:REPLY_LENGTH],
            elapsed_ms=pin.seat.last_time_ms if verdict == OK else None,
            verdict=verdict,
            detail=detail,
            note=str(move.get("note") or "")[:NOTE_LENGTH],
        )


def timings(bot: Bot) -> dict[str, int | None]:
    """Of the current version's logged moves."""
    moves = bot.calls.filter(version=bot.current, verdict=OK, elapsed_ms__isnull=False).exclude(
        decision="wake"
    )
    times = sorted(time or 0 for time in moves.values_list("elapsed_ms", flat=True)[:CALLS_KEPT])
    if not times:
        return {"calls": 0, "median_ms": None, "p95_ms": None, "max_ms": None}
    median, p95 = round(statistics.median(times)), times[len(times) * 95 // 100]
    return {"calls": len(times), "median_ms": median, "p95_ms": p95, "max_ms": times[-1]}


def prune() -> None:
    Call.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    _keep_newest(Call.objects.filter(verdict=OK), "bot", CALLS_KEPT)
    _keep_newest(Call.objects.exclude(verdict=OK), "bot", CALLS_KEPT)
    _keep_newest(Check.objects.all(), "version", CHECKS_KEPT)


def _keep_newest(rows: QuerySet[Call] | QuerySet[Check], per: str, count: int) -> None:
    crowded = rows.order_by().values(per).annotate(held=Count("pk")).filter(held__gt=count)
    for key in list(crowded.values_list(per, flat=True)):
        group = rows.filter(**{per: key})
        for newest_to_go in group.order_by("-pk").values_list("pk", flat=True)[count : count + 1]:
            group.filter(pk__lte=newest_to_go).delete()
