"""Making schedules, entering bots in them, and starting their arenas on time."""

import logging
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from bots.house.choosing import STAND_IN
from bots.workshop.services.bots import check_can_play, house_player
from bots.workshop.services.checks import request_entry_check, request_first_check
from games.accounts.models import NAME_LENGTH, Player
from games.accounts.services import limits
from games.rules.ruleset import resolve
from games.web.refusals import RefusalError
from tournaments.arenas.queries.schedules import NO_FIELD, due, entrants, why_skipping
from tournaments.arenas.slots import next_slot
from tournaments.clubs.services import members
from tournaments.events.access import check_directs
from tournaments.events.kinds import kind_of
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import CONTEST_OPTIONS
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries, event_settings, lifecycle, removals

logger = logging.getLogger(__name__)

_COPIED_TO_ARENAS = (
    *("name", "club_id", "season_id", "created_by_id", "visibility", "kept_private", "ranking", "tie_breaks"),
    *("options", "planned_sittings", "seconds_per_move", "bank_seconds"),
    *CONTEST_OPTIONS,
)


@transaction.atomic
def create(*, by: Player, active: bool = True, **values: Any) -> Schedule:
    """Make a schedule, and enter the bot against which ratings are measured, so that its arenas are rated."""
    limits.check_quota("schedules", by, held=Schedule.objects.filter(created_by=by))
    schedule = Schedule(created_by=by)
    _apply(schedule, {"rules": resolve(), **event_settings.ARENA_CLOCK, **values}, active=active, by=by)
    schedule.entrants.add(house_player(STAND_IN))
    return schedule


@transaction.atomic
def change(schedule: Schedule, *, by: Player, active: bool | None = None, **values: Any) -> Schedule:
    schedule = _lock(schedule)
    check_directs(schedule, by=by)
    values = event_settings.with_visibility(values, schedule.club)
    values = {name: value for name, value in values.items() if getattr(schedule, name) != value}
    kind_of(schedule).check_change(schedule, values, entrants(schedule), by=by)
    _apply(schedule, values, active=schedule.active if active is None else active, by=by)
    kind_of(schedule).after_change(schedule, values, entrants(schedule))
    return schedule


@transaction.atomic
def delete(schedule: Schedule, *, by: Player) -> None:
    """Delete a schedule. The tournaments that it started stay."""
    check_directs(schedule, by=by)
    _lock(schedule).delete()


@transaction.atomic
def enter(schedule: Schedule, player: Player, *, by: Player) -> bool:
    """Enter a bot in all of the schedule's future tournaments, and return whether it is newly entered."""
    schedule = _lock(schedule)
    entries.check_may_enter(schedule, Tournament.Kind.ARENA, player, by=by)
    removals.check_not_removed(schedule, player, by=by)
    if by.speaks_for(player):
        members.accept(schedule.club_id, by=by)
    if schedule.entrants.contains(player):
        return False
    kind_of(schedule).check_entry(schedule, player, entrants(schedule))
    entries.check_room(entrants(schedule).count(), arena=True)
    schedule.entrants.add(player)
    request_entry_check(player, event_settings.bot_clock(schedule)[0], schedule.rules)
    return True


@transaction.atomic
def withdraw(schedule: Schedule, player: Player, *, by: Player) -> None:
    entries.check_may_withdraw(schedule, player, by=by)
    removals.note_withdrawal(_lock(schedule), player, by=by)
    schedule.entrants.remove(player)


@transaction.atomic
def fire(schedule_id: int) -> None:
    """Start the arena for a schedule's slot that is due. Any later slots that were missed are dropped."""
    schedule = due().select_for_update(no_key=True).filter(pk=schedule_id).first()
    if schedule is None:
        return
    slot = schedule.next_slot
    schedule.next_slot = next_slot(schedule.cron, schedule.time_zone, after=timezone.now())
    field = [player for player in entrants(schedule) if _can_play(player, schedule)]
    reason = NO_FIELD if all(player.handle == STAND_IN for player in field) else why_skipping(schedule)
    schedule.slots_skipped = schedule.slots_skipped + 1 if reason else 0
    schedule.save(update_fields=["next_slot", "slots_skipped"])
    if reason:
        logger.info("Schedule %d skips a slot. %s", schedule.pk, reason)
    else:
        _start(schedule, slot, field)


def _name_at(schedule: Schedule, slot: datetime) -> str:
    local = slot.astimezone(ZoneInfo(schedule.time_zone))
    when = f", {local.day} {local:%b %Y %H:%M}"
    return schedule.name[: NAME_LENGTH - len(when)] + when


def _start(schedule: Schedule, slot: datetime | None, field: list[Player]) -> None:
    terms = {name: getattr(schedule, name) for name in _COPIED_TO_ARENAS}
    terms["name"] = _name_at(schedule, slot or timezone.now())
    if schedule.season and schedule.season.finished:
        terms["season_id"] = None
    tournament, created = Tournament.objects.get_or_create(
        schedule=schedule, slot=slot, defaults={"kind": Tournament.Kind.ARENA, "starts_at": slot, **terms}
    )
    if created:
        Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in field)
        for player in field:
            request_first_check(player, event_settings.bot_clock(schedule)[0])
        for each in schedule.extensions.all():
            tournament.extensions.create(owner_id=each.owner_id, entries_close_at=each.entries_close_at)
        lifecycle.advance(tournament.pk)


def _can_play(player: Player, schedule: Schedule) -> bool:
    try:
        check_can_play(player, ranked=not schedule.freezes_versions)
    except RefusalError:
        return False
    return True


def _lock(schedule: Schedule) -> Schedule:
    return Schedule.objects.select_for_update(no_key=True).get(pk=schedule.pk)


def _apply(schedule: Schedule, values: dict[str, Any], *, active: bool, by: Player) -> None:
    event_settings.apply(schedule, values, by=by)
    slot = next_slot(schedule.cron, schedule.time_zone, after=timezone.now())
    if active != schedule.active or values.keys() & {"cron", "time_zone"}:
        schedule.next_slot = slot if active else None
    schedule.save()
