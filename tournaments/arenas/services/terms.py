"""Checking the rules and the clock that a director gives an arena."""

from dataclasses import replace

from django.db.models import QuerySet

from games.accounts.models import Player
from games.rules.ruleset import CONDITIONS, Rules, resolve
from games.web.refusals import ConflictError, InvalidError
from tournaments.events.kinds import Values
from tournaments.events.models.event import Competition
from tournaments.events.services.event_settings import ARENA_CLOCK, clock_in_force

ARENA_ROUNDS = 9
_ENDINGS = (*CONDITIONS, "max_rounds")


def ranked_rules(rules: Rules) -> Rules:
    """Return the rules with a fixed length in which everyone holds each target equally often.

    An ending that came from the preset is replaced. An ending that the director chose is refused.
    """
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


def check_clock_kept(arena: Competition, values: Values, entered: QuerySet[Player], *, by: Player) -> None:
    """Refuse to shorten a clock that other owners accepted, since that could cost their bots a place."""
    now = {name: getattr(arena, name) for name in ARENA_CLOCK}
    before, after = (
        clock_in_force(**now),
        clock_in_force(**{name: values.get(name, now[name]) for name in now}),
    )
    cut = [name for name, old, new in zip(ARENA_CLOCK, before, after, strict=True) if new < old]
    if cut and not by.is_admin and entered.filter(owner__isnull=False).exclude(owner=by).exists():
        detail = f"Other people's bots have entered, so {cut[0]} may only rise. Withdraw them first."
        raise ConflictError(detail, code="clock_agreed", attr=cut[0])
