"""Where one bot stands on a ladder, why it has no place if it has none, and what it may aim at next."""

from dataclasses import dataclass, replace
from typing import Self

from django.conf import settings

from bots.kinds import KINDS
from bots.workshop.models.bot import Bot
from bots.workshop.queries.ladder import bots_on_ladder
from tournaments.ladder.models import Rating
from tournaments.ladder.queries.entrants import house_rungs, often_set_aside, playing_versions
from tournaments.ladder.queries.ladder import Listed, listing
from tournaments.ladder.rating.fit import difference, is_clearly_above
from tournaments.ladder.rating.pairing import PLACE_MARGIN, PLACE_MATCHES
from tournaments.ladder.terms import main_preset, rules_of
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

_PRIVATE_REASONS = {
    "switched_off": "It is switched off. Put it on the ladder, and the site will play it.",
    "coursework": "It is off while it, or your club, has an open members-only or hidden contest. "
    "Put it on the ladder if you do not mind others seeing its rating and practising against it.",
    "not_opted_in": "A bot on your own machine plays only once you put it on the ladder.",
    "checking": "It is waiting for its check.",
    "failed_check": "It has not passed its check under this ladder's rules.",
    "suspended": "It is suspended until it passes its check.",
    "not_answering": "It is not answering. It is seated again once it does.",
}
REASONS = _PRIVATE_REASONS | {
    "not_playing": "It is not playing on the ladder.",
    "retired": "It is retired.",
    "ladder_stopped": "This site is not playing its ladder matches at present.",
    "set_aside": "The site could not finish several of its matches, and will try again within a day.",
    "too_few_matches": f"The site is playing it now. A place needs {PLACE_MATCHES} matches.",
    "too_uncertain": f"Its results vary too much so far. A place needs a rating within ±{PLACE_MARGIN}.",
    "lapsed": "Its place lapsed while it was away or at other tables. It comes back after further matches.",
}


@dataclass(frozen=True)
class Rung:
    handle: str
    estimate: Estimate | None


@dataclass(frozen=True, kw_only=True)
class Standing:
    preset: str
    version: int | None
    """The version that plays. The matches, the estimate and the rungs are this version's."""
    matches: int
    estimate: Estimate | None
    place: int | None
    placed_version: int | None
    """This version's place is on show.

    It is an earlier version until the playing version has a place of its own.
    """
    of: int
    reason: str | None
    """Why the playing version has no place, or is not defending the one that it has."""
    beaten: list[Rung]
    next_rung: Rung | None

    @property
    def explanation(self) -> str:
        return REASONS[self.reason] if self.reason else ""

    @property
    def gap(self) -> Estimate | None:
        """Return how far the next rung's rating is above this bot's."""
        if self.next_rung and self.next_rung.estimate and self.estimate:
            return difference(self.next_rung.estimate, self.estimate)
        return None

    def for_others(self) -> Self:
        """Return the standing without a reason that only the bot's owner should know."""
        return replace(self, reason="not_playing") if self.reason in _PRIVATE_REASONS else self


def rungs(preset: str | None = None) -> list[Rung]:
    """Return the house bots, weakest first."""
    return _rungs(listing(preset or main_preset()))


def standings(player_id: int) -> list[Standing]:
    return [standing(player_id, preset) for preset in settings.LADDER_PRESETS]


def standing(player_id: int, preset: str | None = None) -> Standing:
    """Return a bot's standing as its owner sees it."""
    preset = preset or main_preset()
    bot, listed = Bot.objects.select_related("current").get(pk=player_id), listing(preset)
    who = Contestant(player_id, bot.current.number if bot.current else 0)
    shown = next((each for each in listed if each.rating.player_id == player_id), None)
    if shown and shown.rating.who == who:
        rating = shown.rating
    else:
        rating = (
            Rating.objects.filter(preset=preset, player=player_id, version=who.version).first() or Rating()
        )
    is_placed = bool(shown and shown.place and shown.rating.who == who)
    own, ahead = rating.estimate, _rungs(listed, apart_from=player_id)
    beaten = [each for each in ahead if own and each.estimate and is_clearly_above(own, each.estimate)]
    return Standing(
        preset=preset,
        version=who.version or None,
        matches=rating.matches,
        estimate=own,
        place=shown.place if shown else None,
        placed_version=(shown.rating.version or None) if shown and shown.place else None,
        of=sum(each.place is not None for each in listed),
        reason=_why_not_playing(bot, who, preset, is_listed=bool(shown))
        or (None if is_placed else _why_unplaced(rating)),
        beaten=beaten,
        next_rung=next((each for each in ahead if each not in beaten), None),
    )


def _rungs(listed: list[Listed], apart_from: int | None = None) -> list[Rung]:
    estimates = {each.rating.player_id: each.rating.estimate for each in listed}
    return [Rung(handle, estimates[pk]) for handle, pk in house_rungs().items() if pk != apart_from]


def _why_unplaced(rating: Rating) -> str:
    if not settings.PLAY_LADDER:
        return "ladder_stopped"
    if rating.has_place:
        return "lapsed"
    return "too_few_matches" if rating.matches < PLACE_MATCHES else "too_uncertain"


def _why_not_playing(bot: Bot, who: Contestant, preset: str, *, is_listed: bool) -> str | None:
    if bot.current is None:
        return None if is_listed else "not_playing"
    if who in playing_versions(preset):
        return "set_aside" if who in often_set_aside(preset) else None
    is_remote = KINDS[bot.current.kind].remote
    if bot.retired_at:
        return "retired"
    if not bots_on_ladder().filter(pk=bot.pk).exists():
        return "switched_off" if bot.on_ladder is False else "not_opted_in" if is_remote else "coursework"
    if bot.suspension:
        return "suspended"
    if not (is_remote or settings.UPLOADS):
        return "not_playing"
    check = bot.current.checks.first()
    if KINDS[bot.current.kind].driven and (check is None or check.passed is None):
        return "checking"
    answers_wrongly = check and check.answered and check.unanswered(rules_of(preset))
    return "not_answering" if is_remote and not answers_wrongly else "failed_check"
