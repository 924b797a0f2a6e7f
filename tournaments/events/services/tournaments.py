"""Making tournaments and changing their terms."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from games.accounts.models import Player
from games.accounts.services import limits
from games.play.models.match import Match
from games.rules.ruleset import resolve
from tournaments.events.access import check_directs
from tournaments.events.dated_names import day_of, name_after_move
from tournaments.events.kinds import kind_of
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries, event_settings, lifecycle
from tournaments.events.signals import day_changed, season_changed


@transaction.atomic
def create(kind: str, *, by: Player, **values: Any) -> Tournament:
    tournament = Tournament(kind=kind, created_by=by)
    defaults = {"rules": resolve(), **(event_settings.ARENA_CLOCK if tournament.is_arena else {})}
    event_settings.apply(tournament, defaults | values, by=by)
    tournament.save()
    check_room_for(tournament, by=by)
    limits.spend("new club nights" if tournament.is_planned_night else "new tournaments", by)
    return tournament


def check_room_for(tournament: Tournament, *, by: Player) -> None:
    """Refuse a tournament that is over its creator's quota. Call it when making or reopening one."""
    others = Tournament.objects.filter(
        created_by=tournament.created_by_id, ended_at=None, schedule=None
    ).exclude(pk=tournament.pk)
    planned = Q(club__isnull=False, starts_at__isnull=False) & ~Q(kind=Tournament.Kind.ARENA)
    if tournament.is_planned_night:
        limits.check_quota("planned club nights", by, held=others.filter(planned))
    else:
        limits.check_quota("unfinished tournaments", by, held=others.exclude(planned))


@transaction.atomic
def change(tournament: Tournament, *, by: Player, **values: Any) -> Tournament:
    tournament = lifecycle.lock(tournament)
    check_directs(tournament, by=by)
    values = event_settings.with_visibility(values, tournament.club)
    values = {name: value for name, value in values.items() if getattr(tournament, name) != value}
    ever_entered = Player.objects.filter(pk__in=tournament.entries.values("player"))
    kind_of(tournament).check_change(tournament, values, ever_entered, by=by)
    season_before = tournament.counting_season_id
    old, new = (
        day_of(moment, tournament.club) if moment else None
        for moment in (tournament.starts_at, values.get("starts_at"))
    )
    if old and new and not tournament.is_arena:
        values.setdefault("name", name_after_move(tournament.name, old, new))
    event_settings.apply(tournament, values, by=by)
    tournament.save()
    if values:
        tournament.note_revision()
    if old and new and old != new:
        day_changed.send(Tournament, tournament=tournament)
    kind_of(tournament).after_change(tournament, values, entries.field_of(tournament))
    season_changed.send(
        Tournament, tournament=tournament, out_of=season_before, into=tournament.counting_season_id
    )
    if "visibility" in values:
        matches = Match.objects.filter(pk__in=tournament.table_matches.values("match"))
        matches.update(visibility=tournament.match_visibility)
    return tournament
