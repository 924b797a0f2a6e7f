"""A bot's private log of recent calls."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from bots.kinds.answers import NOTE_LENGTH, OK, storable, verdict_on_refused
from bots.kinds.base import Answer, AnsweredCall
from bots.workshop.models.bot import Pin, Version
from bots.workshop.models.log import CALLS_KEPT, Call, Check
from games.accounts.models import Player
from games.play import sql
from games.play.access import match_access
from games.play.models.match import Match
from games.play.models.seat import Fault
from games.play.services.progress import load_game
from games.web.refusals import InvalidError, RefusalError

EVIDENCE_KEPT = 2000
"""How many failed calls a bot keeps in all, across the contests whose directors may read them."""
CHECKS_KEPT = 10
KEPT_FOR = timedelta(days=30)
EVIDENCE_KEPT_FOR = timedelta(days=365)
"""How long those failed calls are kept. Each contest keeps up to `CALLS_KEPT` for each bot."""
REPLY_LENGTH = 1000
_ROWS_IN_A_STATEMENT = 60


def record_calls(match: Match, calls: Sequence[tuple[Version, AnsweredCall]]) -> None:
    # Plain SQL is quicker than the ORM, and other tables' saves wait behind this one.
    shared = {"match": match.pk, "created_at": timezone.now()}
    rows = [
        {
            "bot": version.bot_id,
            "version": version.pk,
            "match_version": call.version,
            "decision": call.decision_type or "wake",
            "request": call.answer.request,
            **outcome(call.answer),
            **shared,
        }
        for version, call in calls
    ]
    for start in range(0, len(rows), _ROWS_IN_A_STATEMENT):
        sql.insert_rows(Call, rows[start : start + _ROWS_IN_A_STATEMENT])


def outcome(answer: Answer) -> dict[str, object]:
    return {
        "reply": storable(answer.text, REPLY_LENGTH),
        "status": answer.status,
        "elapsed_ms": answer.elapsed_ms,
        "verdict": answer.verdict,
        "detail": answer.detail,
        "note": answer.note,
        "output": answer.output,
        "traceback": answer.traceback,
    }


def record_polled_move(
    match_id: UUID,
    player: Player,
    move: dict[str, object],
    *,
    verdict: str = OK,
    detail: str = "",
    decision: str = "",
) -> None:
    if pin := Pin.objects.select_related("seat").filter(seat__match=match_id, seat__player=player).first():
        Call.objects.create(
            bot_id=player.pk,
            version_id=pin.version_id,
            match_id=match_id,
            match_version=move["version"],  # type: ignore[misc]
            decision=decision,
            reply=json.dumps({"choice": move["choice"]})[:REPLY_LENGTH],
            elapsed_ms=pin.seat.last_time_ms if verdict == OK else None,
            verdict=verdict,
            detail=detail,
            note=str(move.get("note") or "")[:NOTE_LENGTH],
        )


def record_refused_move(match_id: UUID, player: Player, move: dict[str, Any], refusal: RefusalError) -> None:
    if isinstance(refusal, InvalidError):
        verdict = verdict_on_refused(move["choice"])
    elif refusal.code == "stale_version":
        faults = Fault.objects.filter(seat__match=match_id, seat__player=player)
        if faults.filter(match_version=move["version"]).exists():
            return  # The move is merely late, and that turn's timeout is in the log already.
        verdict = "garbled"
    else:
        return
    reply = json.dumps({name: move[name] for name in ("version", "choice")})
    note = str(move.get("note") or "")[:NOTE_LENGTH]
    _record_failed_try(
        match_id, player, Answer(verdict=verdict, detail=refusal.detail, text=reply, note=note)
    )


def record_unreadable_move(match_id: UUID, player: Player, body: bytes) -> None:
    if player.kind == Player.Kind.BOT:
        detail = (
            'The body must be JSON such as {"version": 7, "choice": ["KS"]}, with no field but "note" added.'
        )
        text = body[:REPLY_LENGTH].decode(errors="replace")
        _record_failed_try(match_id, player, Answer(verdict="garbled", detail=detail, text=text))


def _record_failed_try(match_id: UUID, player: Player, answer: Answer) -> None:
    """Log a failed move against the turn that waits for the bot, if there is one."""
    pins = Pin.objects.filter(seat__match=match_id, seat__player=player, seat__match__awaiting=player)
    if pin := pins.select_related("seat__match").first():
        match = pin.seat.match
        decision = load_game(match).decision
        Call.objects.create(
            bot_id=player.pk,
            version_id=pin.version_id,
            match=match,
            match_version=match.version,
            decision=decision.type if decision else "",
            **outcome(answer) | {"elapsed_ms": None},
        )


def last_refused(match: Match, version: Version) -> Answer | None:
    """Return a polling bot's latest refused move at the match's current turn."""
    tries = Call.objects.filter(bot=version.bot_id, match=match, match_version=match.version)
    call = tries.exclude(verdict=OK).first()
    return Answer(verdict=call.verdict, detail=call.detail, text=call.reply) if call else None


def prune() -> None:
    now = timezone.now()
    ordinary, evidence = _without_and_with_evidence(Call.objects.all())
    ordinary.filter(created_at__lt=now - KEPT_FOR).delete()
    # Trim hidden matches' calls separately. Otherwise the number of visible calls that vanished would reveal
    # how many hidden calls failed.
    for hidden in (False, True):
        calls = ordinary.filter(match__hidden=hidden)
        _keep_newest(calls.filter(verdict=OK), ["bot"], CALLS_KEPT)
        _keep_newest(calls.exclude(verdict=OK), ["bot"], CALLS_KEPT)
        _keep_newest(evidence.filter(match__hidden=hidden), ["bot"], EVIDENCE_KEPT)
    evidence.filter(created_at__lt=now - EVIDENCE_KEPT_FOR).delete()
    _keep_newest(evidence, ["bot", "event"], CALLS_KEPT)
    # Trim passed checks separately, since an upload plays only while it has a passed check.
    _keep_newest(Check.objects.filter(passed=True), ["version", "answered"], CHECKS_KEPT)
    _keep_newest(Check.objects.exclude(passed=True), ["version", "answered"], CHECKS_KEPT)


def forget(calls: QuerySet[Call]) -> None:
    """Delete these logged calls, except the failed ones that a contest still keeps for its directors."""
    _without_and_with_evidence(calls)[0].delete()


def _without_and_with_evidence(calls: QuerySet[Call]) -> tuple[QuerySet[Call], QuerySet[Call]]:
    marked: QuerySet[Call] = calls.annotate(event=match_access(None).event_keeping_logs("match__"))
    is_evidence = ~Q(verdict=OK) & Q(event__isnull=False)
    return marked.filter(~is_evidence), marked.filter(is_evidence)


def _keep_newest(rows: QuerySet[Call] | QuerySet[Check], per: list[str], count: int) -> None:
    crowded = rows.order_by().values(*per).annotate(held=Count("pk")).filter(held__gt=count)
    for key in list(crowded):
        group = rows.filter(**{name: key[name] for name in per})
        for newest_to_go in group.order_by("-pk").values_list("pk", flat=True)[count : count + 1]:
            group.filter(pk__lte=newest_to_go).delete()
