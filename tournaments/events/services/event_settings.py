"""Checking and applying the terms that a director gives a tournament or a schedule."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from games.accounts.models import Player
from games.play.services.locks import hold_lock
from games.play.services.matches import ARENA_SECONDS_PER_MOVE, BOT_BANK_SECONDS, BOT_SECONDS_PER_MOVE, Terms
from games.rules.ruleset import Rules
from games.web.refusals import ConflictError, InvalidError
from tournaments.clubs.models.club import Club
from tournaments.events import limits
from tournaments.events.access import check_directs
from tournaments.events.kinds import kind_of
from tournaments.events.models.event import Competition, Event, Ranking, Visibility
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import SCALES, scale_of

ARENA_CLOCK = {"seconds_per_move": ARENA_SECONDS_PER_MOVE, "bank_seconds": BOT_BANK_SECONDS}
CLOCK_SKEW = timedelta(minutes=1)
"""How far in the past a time may be and still count as now."""


def with_visibility(values: Mapping[str, Any], club: Club | None) -> dict[str, Any]:
    """Return the values with any chosen `visibility` made definite.

    An empty choice follows the club's setting.
    """
    if "visibility" not in values:
        return dict(values)
    chosen = values["visibility"]
    usual = Visibility.MEMBERS if club and not club.is_public else Visibility.PUBLIC
    return {"kept_private": chosen == Visibility.MEMBERS, **values, "visibility": chosen or usual}


def apply_to_event(event: Event, values: Mapping[str, Any], *, by: Player) -> None:
    """Set the values on the event, which is not saved."""
    if club := values.get("club"):
        check_directs(club, by=by, attr="club")
    if event.pk is None:
        values = with_visibility({"visibility": None, **values}, club)
    tie_breaks = values.get("tie_breaks", [])
    if len(set(tie_breaks)) < len(tie_breaks):
        raise InvalidError("Name each tie-break once.", code="repeated_tie_break", attr="tie_breaks")
    for name, value in values.items():
        setattr(event, name, value)


def apply(event: Tournament | Schedule, values: Mapping[str, Any], *, by: Player) -> None:
    """Check the values and set them, without saving. A new event that has no club takes its season's club."""
    values = dict(values)
    if season := values.get("season"):
        check_directs(season, by=by, attr="season")
        if event.pk is None and season.club and not values.get("club"):
            values["club"] = season.club
    values = kind_of(event).prepare(event, values)
    if "rules" in values:
        values["options"] = values["rules"].document
    apply_to_event(event, values, by=by)
    _check_sizes(event)
    kind_of(event).check_terms(event, values)
    if event.season and values.keys() & {"season", "rules"}:
        check_fits(event, event.season)


def too_late_to_change(name: str) -> ConflictError:
    detail = f"Players have been seated, so {name} can no longer change. Make another tournament."
    return ConflictError(detail, code="already_started", attr=name)


def check_ranking_outside_an_arena(ranking: str) -> None:
    if ranking == Ranking.ADJUSTED:
        detail = "Only an arena can rank by adjusted points. Choose points or placing."
        raise InvalidError(detail, code="arenas_only", attr="ranking")


def bot_clock(event: Competition) -> tuple[float, float]:
    """Return the seconds that a remote bot has for each move, and the seconds in its time bank."""
    seconds, bank = clock_in_force(event.seconds_per_move, event.bank_seconds)
    return min(seconds, limits.MOST_ARENA_SECONDS_PER_MOVE), min(bank, limits.MOST_ARENA_BANK_SECONDS)


def clock_in_force(seconds_per_move: float | None, bank_seconds: float) -> tuple[float, float]:
    """Return the clock as given or, if none is given, the clock that bots always have."""
    if seconds_per_move is None:
        return BOT_SECONDS_PER_MOVE, BOT_BANK_SECONDS
    return seconds_per_move, bank_seconds


def match_terms(tournament: Tournament, rules: Rules | None = None) -> Terms:
    """Return the terms of a tournament's matches. The first seat deals first."""
    return Terms(
        rules or tournament.rules,
        tournament.seconds_per_move,
        tournament.bank_seconds,
        tournament.match_visibility,
        first_dealer=0,
        ranked=True,
        account=tournament.created_by_id,
        anonymous=tournament.is_arena,
        think_ms=tournament.think_ms,
        hidden=tournament.results_hidden,
        frozen=tournament.freezes_versions,
    )


def season_rules(season: Season, *, apart_from: Competition | None = None) -> Rules | None:
    """Return the rules of one of a season's tournaments or schedules. All of them score on the same scale."""
    for events in (season.tournaments.exclude(status=Tournament.Status.CANCELLED), season.schedules.all()):
        others = events.exclude(pk=apart_from.pk) if isinstance(apart_from, events.model) else events
        if documents := others.order_by().values_list("options", flat=True)[:1]:
            return Rules.restore(documents[0])
    return None


def check_fits(event: Competition, season: Season) -> None:
    if season.club_id != event.club_id:
        detail = f"{season} belongs to {season.club or 'no club'}, and so must all of its tournaments."
        raise InvalidError(detail, code="other_club", attr="season")
    hold_lock("seasons")
    others = season_rules(season, apart_from=event)
    if others and scale_of(others) != scale_of(event.rules):
        raise InvalidError(
            f"{season} adds up {SCALES[scale_of(others)]}, and these rules score "
            f"{SCALES[scale_of(event.rules)]}. Use another season, or other rules.",
            code="scores_not_comparable",
            attr="season",
        )


def _check_sizes(event: Tournament | Schedule) -> None:
    arena = isinstance(event, Schedule) or event.is_arena
    most_sittings = limits.MOST_ARENA_SITTINGS if arena else limits.MOST_CLUB_SITTINGS
    if isinstance(event, Schedule):
        most_sittings = limits.MOST_SCHEDULED_SITTINGS
    sizes: list[tuple[str, float, int]] = [("sittings", event.planned_sittings, most_sittings)]
    if arena:
        sizes.append(("seconds_per_move", event.seconds_per_move or 0, limits.MOST_ARENA_SECONDS_PER_MOVE))
        sizes.append(("bank_seconds", event.bank_seconds, limits.MOST_ARENA_BANK_SECONDS))
    for name, size, most in sizes:
        if size > most:
            raise InvalidError(f"Here {name} may be at most {most:,}.", code="max_value", attr=name)
