"""Checking and applying the terms that a director gives a tournament or a schedule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from games.accounts.models import Player
from games.play.services.locks import hold_lock
from games.play.services.matches import ARENA_SECONDS_PER_MOVE, BOT_BANK_SECONDS, BOT_SECONDS_PER_MOVE, Terms
from games.rules.ruleset import CONDITIONS, Rules, resolve
from games.web.refusals import ConflictError, InvalidError
from tournaments.clubs.models.club import Club
from tournaments.contests.services import options
from tournaments.events import limits
from tournaments.events.access import check_directs
from tournaments.events.models.event import Competition, Event, Visibility
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import SCALES, scale_of

ARENA_ROUNDS = 9
ARENA_CLOCK = {"seconds_per_move": ARENA_SECONDS_PER_MOVE, "bank_seconds": BOT_BANK_SECONDS}
_ENDINGS = (*CONDITIONS, "max_rounds")


def with_visibility(values: Mapping[str, Any], club: Club | None) -> dict[str, Any]:
    """Return the values with a chosen `visibility` made definite. An empty choice follows the club."""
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


def apply(contest: Competition, values: Mapping[str, Any], *, arena: bool, by: Player) -> None:
    """As `apply_to_event`. A season's club is also that of whatever is made for it."""
    values = dict(values)
    if season := values.get("season"):
        check_directs(season, by=by, attr="season")
        if contest.pk is None and season.club and not values.get("club"):
            values["club"] = season.club
    if arena and contest.pk is None:
        values["think_ms"] = values.get("think_ms") or options.allowance_ms(None)
    if closes_at := values.get("entries_close_at"):
        values["entries_close_at"] = options.deadline_from(contest, closes_at)
    if "rules" in values:
        values["rules"] = ranked_rules(values["rules"]) if arena else values["rules"]
        values["options"] = values["rules"].document
    apply_to_event(contest, values, by=by)
    _check_sizes(contest, arena=arena)
    options.check_values(contest, values, arena=arena)
    if contest.season and values.keys() & {"season", "rules"}:
        check_fits(contest, contest.season)


def check_clock_kept(
    contest: Competition, values: Mapping[str, Any], field: QuerySet[Player], *, by: Player
) -> None:
    """Call this before `apply`. A shorter clock than its owner accepted could cost a bot its rating."""
    before = {name: getattr(contest, name) for name in ARENA_CLOCK}
    after = {name: values.get(name, before[name]) for name in ARENA_CLOCK}
    cut = [name for name in ARENA_CLOCK if _in_force(after)[name] < _in_force(before)[name]]
    if cut and not by.is_admin and field.filter(owner__isnull=False).exclude(owner=by).exists():
        detail = f"Other people's bots have entered, so {cut[0]} may only rise. Withdraw them first."
        raise ConflictError(detail, code="clock_agreed", attr=cut[0])


def bot_clock(contest: Competition) -> tuple[float, float]:
    """The seconds that a remote bot has for each move, and in its bank."""
    clock = _in_force({name: getattr(contest, name) for name in ARENA_CLOCK})
    seconds = min(clock["seconds_per_move"], limits.MOST_ARENA_SECONDS_PER_MOVE)
    return seconds, min(clock["bank_seconds"], limits.MOST_ARENA_BANK_SECONDS)


def _in_force(clock: Mapping[str, Any]) -> Mapping[str, Any]:
    if clock["seconds_per_move"] is None:
        return {"seconds_per_move": BOT_SECONDS_PER_MOVE, "bank_seconds": BOT_BANK_SECONDS}
    return clock


def match_terms(tournament: Tournament, rules: Rules | None = None) -> Terms:
    """What its matches are played under. The first seat deals first."""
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


def ranked_rules(rules: Rules) -> Rules:
    """All must hold each target equally often. A preset's ending gives way; a chosen one is refused."""
    if rules.rounds is None:
        preset = resolve({"preset": rules.preset})
        for ending in _ENDINGS:
            if getattr(rules, ending) not in (None, getattr(preset, ending)):
                detail = f"Ranked matches have a fixed length. Leave out {ending}, and give rounds instead."
                raise InvalidError(detail, code="ranked_length", attr=f"rules.{ending}")
        return replace(rules, rounds=ARENA_ROUNDS, play_to=None, winning_tricks=None, max_rounds=None)
    if rules.rounds % 3:
        detail = "Ranked matches need a multiple of three rounds, so that everyone deals equally often."
        raise InvalidError(detail, code="ranked_length", attr="rules.rounds")
    return rules


def season_rules(season: Season, *, apart_from: Competition | None = None) -> Rules | None:
    """The rules of one of a season's tournaments or schedules. All of them score on the same scale."""
    for contests in (season.tournaments.exclude(status=Tournament.Status.CANCELLED), season.schedules.all()):
        others = contests.exclude(pk=apart_from.pk) if isinstance(apart_from, contests.model) else contests
        if documents := others.order_by().values_list("options", flat=True)[:1]:
            return Rules.restore(documents[0])
    return None


def check_fits(contest: Competition, season: Season) -> None:
    if season.club_id != contest.club_id:
        detail = f"{season} belongs to {season.club or 'no club'}, and so must all of its tournaments."
        raise InvalidError(detail, code="other_club", attr="season")
    hold_lock("seasons")
    others = season_rules(season, apart_from=contest)
    if others and scale_of(others) != scale_of(contest.rules):
        raise InvalidError(
            f"{season} adds up {SCALES[scale_of(others)]}, and these rules score "
            f"{SCALES[scale_of(contest.rules)]}. Use another season, or other rules.",
            code="scores_not_comparable",
            attr="season",
        )


def _check_sizes(contest: Competition, *, arena: bool) -> None:
    most_sittings = limits.MOST_ARENA_SITTINGS if arena else limits.MOST_CLUB_SITTINGS
    if isinstance(contest, Schedule):
        most_sittings = limits.MOST_SCHEDULED_SITTINGS
    sizes: list[tuple[str, float, int]] = [("sittings", contest.planned_sittings, most_sittings)]
    if arena:
        sizes.append(("seconds_per_move", contest.seconds_per_move or 0, limits.MOST_ARENA_SECONDS_PER_MOVE))
        sizes.append(("bank_seconds", contest.bank_seconds, limits.MOST_ARENA_BANK_SECONDS))
    for name, size, most in sizes:
        if size > most:
            raise InvalidError(f"Here {name} may be at most {most:,}.", code="max_value", attr=name)
