"""What is fixed for each ladder: its rules, its clock and its anchor."""

from functools import cache

from django.conf import settings

from bots.house.choosing import STAND_IN
from bots.sandbox.limits import THINK_MS
from games.play.services.matches import ARENA_SECONDS_PER_MOVE, BOT_BANK_SECONDS, Terms
from games.rules.ruleset import Rules, resolve
from games.web.refusals import InvalidError
from tournaments.arenas.services.terms import ranked_rules
from tournaments.events.scales import scale_of

ANCHOR = STAND_IN


def main_preset() -> str:
    return str(settings.LADDER_PRESETS[0])


def chosen_preset(preset: str | None, scale: str | None) -> str | None:
    """Return the preset that is asked for by name, or else the first on the given scale, or else None."""
    presets: list[str] = settings.LADDER_PRESETS
    if preset and preset not in presets:
        detail = f"This site has a ladder for: {', '.join(presets)}."
        raise InvalidError(detail, code="invalid_choice", attr="preset")
    return preset or next((each for each in presets if not scale or scale_of(rules_of(each)) == scale), None)


@cache
def rules_of(preset: str) -> Rules:
    return ranked_rules(resolve({"preset": preset}))


def think_ms() -> int:
    """Return an uploaded bot's allowance for a move."""
    return min(THINK_MS, int(settings.MOST_THINK_MS))


def match_terms(preset: str, *, account: int | None, duplicate: bool) -> Terms:
    """Return the terms of a trio's matches. Matches that share a deal are hidden until all have ended."""
    return Terms(
        rules_of(preset),
        ARENA_SECONDS_PER_MOVE,
        BOT_BANK_SECONDS,
        first_dealer=0,
        ranked=True,
        anonymous=True,
        hidden=duplicate,
        frozen=duplicate,
        account=account,
        spare=True,
    )
