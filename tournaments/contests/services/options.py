"""The options that make an arena a contest: checking them, and holding entrants and directors to them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from bots.kinds.upload import Upload
from bots.sandbox.limits import THINK_MS
from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.contests.queries.terms import why_owner_is_refused
from tournaments.events.models.event import Competition, Deals, EntryRule
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import CLOCK_SKEW
from tournaments.seating.field import TABLE_SIZE


def allowance_ms(think_ms: int | None) -> int:
    """Return the milliseconds that an uploaded bot gets for a move."""
    return min(think_ms or THINK_MS, int(settings.MOST_THINK_MS))


def check_values(contest: Competition, values: Mapping[str, Any]) -> None:
    """Refuse options that do not fit together. Call it once the values are set on the contest."""
    if contest.entry == EntryRule.MEMBERS and contest.club is None:
        detail = "Only a club has members. Make this for a club, or let anyone enter."
        raise InvalidError(detail, code="needs_club", attr="entry")
    if contest.is_duplicate and contest.planned_sittings % TABLE_SIZE:
        detail = "Duplicate deals are played once from each seat, so sittings must be a multiple of three."
        raise InvalidError(detail, code="duplicate_sittings", attr="sittings")
    if (values.get("think_ms") or 0) > settings.MOST_THINK_MS:
        detail = f"This site lets a bot think for at most {settings.MOST_THINK_MS:,} ms a move."
        raise InvalidError(detail, code="max_value", attr="think_ms")


def deadline_from(contest: Competition, asked: datetime) -> datetime:
    """Return the deadline to store. A past time means now, so that no upload that came in time is lost."""
    now = timezone.now()
    if contest.pk is None and asked < now - CLOCK_SKEW:
        raise InvalidError(
            "That time has passed. Give a later one.", code="in_the_past", attr="entries_close_at"
        )
    return max(asked, min(now, contest.entries_close_at or now))


def check_change(
    contest: Competition, values: Mapping[str, Any], field: QuerySet[Player], *, by: Player
) -> None:
    """Refuse to worsen the terms that other owners accepted by entering. Call it before setting values."""
    if not field.filter(owner__isnull=False).exclude(owner=by).exists():
        return
    if "think_ms" in values and allowance_ms(values["think_ms"]) < allowance_ms(contest.think_ms):
        detail = "Other people's bots have entered, so their thinking time may only rise."
        raise ConflictError(detail, code="terms_agreed", attr="think_ms")
    if values.get("directors_read_submissions"):
        detail = "Other people's bots have entered, and were not told that you would read them."
        raise ConflictError(detail, code="terms_agreed", attr="directors_read_submissions")


def check_field(values: Mapping[str, Any], field: QuerySet[Player]) -> None:
    """Refuse new terms that would shut out a bot that is already entered."""
    bots = field.filter(owner__isnull=False)
    if values.get("deals") == Deals.DUPLICATE and (
        remote := bots.exclude(bot__current__kind=Upload.name).first()
    ):
        detail = f"{remote} has entered, and is not an uploaded bot. Withdraw it first."
        raise ConflictError(detail, code="uploads_only", attr="deals")
    if most := values.get("entries_per_owner"):
        owners = list(bots.values_list("owner__handle", flat=True))
        if over := [owner for owner in owners if owners.count(owner) > most]:
            detail = f"{over[0]} has entered {owners.count(over[0])} bots. Withdraw some first."
            raise ConflictError(detail, code="too_many_entries", attr="entries_per_owner")


def check_admits(contest: Tournament | Schedule, bot: Player, field: QuerySet[Player]) -> None:
    """Refuse a bot that the terms do not admit, given the `field` of bots entered so far.

    House bots are always admitted.
    """
    if bot.owner is None:
        return
    if refusal := why_owner_is_refused(contest, bot.owner):
        raise refusal
    most = contest.entries_per_owner
    if most and len(entered := field.filter(owner=bot.owner, bot__retired_at=None)) >= most:
        detail = (
            f"Each owner may enter {most} bot{'s' * (most > 1)}, and you have entered "
            f"{', '.join(map(str, entered))}. Upload a new version of that, or withdraw it first."
        )
        raise ConflictError(detail, code="too_many_entries", attr="player")
    if contest.is_duplicate and bot.bot.kind != Upload.name:
        detail = (
            f"Duplicate deals are for uploaded bots, since any other could remember a deal. Upload {bot}."
        )
        raise InvalidError(detail, code="uploads_only", attr="player")
