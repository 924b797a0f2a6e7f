"""Making tournaments and changing their terms."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import limits
from games.play.models.match import Match
from games.rules.ruleset import resolve
from games.web.refusals import ConflictError, InvalidError
from tournaments.contests.services import freezing, options
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries, event_settings, lifecycle
from tournaments.standings.services import tallies

CLOCK_SKEW = options.CLOCK_SKEW
_FIXED_IN_AN_ARENA = (
    "rules",
    "planned_sittings",
    "seconds_per_move",
    "bank_seconds",
    "visibility",
    "starts_at",
    "entries_close_at",
    "deals",
    "think_ms",
    "results_hidden",
)


@transaction.atomic
def create(kind: str, *, by: Player, **values: Any) -> Tournament:
    tournament = Tournament(kind=kind, created_by=by)
    defaults = {"rules": resolve(), **(event_settings.ARENA_CLOCK if tournament.is_arena else {})}
    _apply(tournament, defaults | values, by=by)
    check_room_for(tournament, by=by)
    limits.spend("new club nights" if tournament.is_planned_night else "new tournaments", by)
    return tournament


def check_room_for(tournament: Tournament, *, by: Player) -> None:
    """Call this in the transaction that makes it or reopens it."""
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
    if tournament.is_arena and tournament.status != Tournament.Status.OPEN:
        fixed = [name for name in _FIXED_IN_AN_ARENA if name in values]
    else:
        fixed = ["rules"] if "rules" in values and tournament.sittings.exists() else []
    if fixed == ["results_hidden"] and tournament.results_hidden:
        detail = "Publish the results instead, once the arena has ended."
        raise ConflictError(detail, code="already_started", attr="results_hidden")
    if fixed:
        name = fixed[0].removeprefix("planned_")
        detail = f"Players have been seated, so {name} can no longer change. Make another tournament."
        raise ConflictError(detail, code="already_started", attr=name)
    if tournament.is_arena:
        field = Player.objects.filter(pk__in=tournament.entries.values("player"))
        event_settings.check_clock_kept(tournament, values, field, by=by)
        options.check_change(tournament, values, field, by=by)
    season_before = tournament.counting_season_id
    _apply(tournament, values, by=by)
    if tournament.is_arena and tournament.status == Tournament.Status.OPEN:
        options.check_field(values, entries.field_of(tournament))
        if values.keys() & {"entries_close_at", "deals", "rules"}:
            freezing.thaw(tournament.entries.all())
    tallies.move(tournament, out_of=season_before, into=tournament.counting_season_id)
    if "visibility" in values:
        matches = Match.objects.filter(pk__in=tournament.table_matches.values("match"))
        matches.update(visibility=tournament.match_visibility)
    return tournament


def _apply(tournament: Tournament, values: dict[str, Any], *, by: Player) -> None:
    starts_at = values.get("starts_at")
    if tournament.is_arena and starts_at and starts_at < timezone.now() - CLOCK_SKEW:
        detail = "That time has passed. Give a later one, or leave it out and start it by hand."
        raise InvalidError(detail, code="in_the_past", attr="starts_at")
    event_settings.apply(tournament, values, arena=tournament.is_arena, by=by)
    tournament.save()
