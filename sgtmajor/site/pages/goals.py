"""A bot's standing, its next goal and its ratings, for its public page and its workshop."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest

from bots.review.evaluation.breakdown import KIND_NAMES
from bots.review.queries import losses_of_version
from bots.workshop.access import owns
from bots.workshop.models.bot import Bot
from games.accounts.models import Player
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.ladder.queries.standing import Rung, Standing, rungs, standing
from tournaments.ladder.queries.version_ratings import VersionRating, version_ratings
from tournaments.ladder.terms import chosen_preset, main_preset
from tournaments.standings.pages.charts import Scale
from tournaments.standings.queries.rows import Row

_HEIGHT = 200
_PADDING = 0.25
"""The points a round that the chart leaves free above and below what it shows."""


@dataclass(frozen=True)
class Goal:
    standing: Standing
    rungs: list[Rung]
    rival: Row | None
    """The bot one place above, once every rung is beaten."""
    losses: list[tuple[str, float]]
    """The points a round that the playing version loses by kind of decision, the most first."""

    @property
    def presets(self) -> list[str]:
        """Return the site's ladders, if there is a choice."""
        return list(settings.LADDER_PRESETS) if len(settings.LADDER_PRESETS) > 1 else []

    @property
    def beaten(self) -> list[str]:
        return [rung.handle for rung in self.standing.beaten]


def preset_in(request: HttpRequest) -> str:
    return chosen_preset(request.GET.get("preset"), None) or main_preset()


def goal_of(viewer: Player | None, bot: Bot, preset: str) -> Goal:
    stands = standing(bot.pk, preset) if owns(viewer, bot) else standing(bot.pk, preset).for_others()
    by_kind = losses_of_version(viewer, bot.current)["by_kind"] if bot.current else {}
    losses = [(KIND_NAMES[kind], lost) for kind, lost in by_kind.items() if lost > 0]
    return Goal(stands, rungs(preset), _rival_of(stands), sorted(losses, key=lambda each: -each[1]))


def _rival_of(stands: Standing) -> Row | None:
    if stands.next_rung or not stands.place:
        return None
    above = [row for row in ladder_rows(stands.preset) if row.place and row.place < stands.place]
    return above[-1] if above else None


@dataclass(frozen=True)
class Mark:
    rating: VersionRating
    across: float
    middle: float
    top: float
    bottom: float


@dataclass(frozen=True)
class RatingChart:
    """In this chart, horizontal measures are percentages, and vertical measures are pixels from the top."""

    ratings: list[VersionRating]
    marks: list[Mark]
    rungs: list[tuple[str, float]]
    height: int = _HEIGHT


def rating_chart(bot: Bot, preset: str) -> RatingChart | None:
    """Return a chart of each version's rating and interval on one ladder.

    The chart also shows the nearest rungs.
    """
    ratings = [each for each in version_ratings(bot.player) if each.preset == preset]
    rated = [(each, each.estimate) for each in reversed(ratings) if each.estimate]
    if not rated:
        return None
    spans = [estimate.interval or (estimate.value, estimate.value) for _, estimate in rated]
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    levels = [(rung.handle, rung.estimate.value) for rung in rungs(preset) if rung.estimate]
    low = max((value for _, value in levels if value <= low), default=low)
    high = min((value for _, value in levels if value >= high), default=high)
    down, across = Scale(low - _PADDING, high + _PADDING, _HEIGHT, 0), Scale(-0.5, len(rated) - 0.5, 30, 100)
    marks = [
        Mark(rating, across(index), down(estimate.value), down(span[1]), down(span[0]))
        for index, ((rating, estimate), span) in enumerate(zip(rated, spans, strict=True))
    ]
    return RatingChart(
        ratings, marks, [(name, down(value)) for name, value in levels if low <= value <= high]
    )
