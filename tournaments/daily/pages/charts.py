"""This module draws the charts of a day's scores and of a person's strength.

Horizontal measures are percentages, and vertical measures are pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.daily.queries.standings import Field
from tournaments.daily.queries.strength import Strength
from tournaments.standings.pages.charts import Scale, round_ticks

SPREAD_HEIGHT = 90
STRENGTH_HEIGHT = 160
MOST_DAYS = 60
WIDEST_RATING = 4
"""An early interval can be many points wide, so the chart cuts it off here."""


@dataclass(frozen=True)
class SpreadBar:
    score: int
    players: int
    left: float
    middle: float
    width: float
    top: float
    height: float
    is_own: bool
    is_labelled: bool


@dataclass(frozen=True)
class StrengthMark:
    strength: Strength
    across: float
    down: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class StrengthChart:
    marks: list[StrengthMark]
    gridlines: list[tuple[int, float]]
    height: int = STRENGTH_HEIGHT


def spread_bars(field: Field, own_score: int | None) -> list[SpreadBar]:
    """Return a bar for each score from the lowest to the highest, including scores that nobody has."""
    if not field.counts:
        return []
    ends = [*field.counts, own_score or 0, -4, 4]
    scores = range(min(ends), max(ends) + 1)
    pitch, up = 100 / len(scores), Scale(0, max(field.counts.values()), 0, SPREAD_HEIGHT)
    return [
        SpreadBar(
            score=score,
            players=(players := field.counts.get(score, 0)),
            left=round(pitch * (index + 0.1), 2),
            middle=round(pitch * (index + 0.5), 2),
            width=round(pitch * 0.8, 2),
            top=round(SPREAD_HEIGHT - up(players), 1),
            height=up(players),
            is_own=score == own_score,
            is_labelled=score % 4 == 0,
        )
        for index, score in enumerate(scores)
    ]


def strength_chart(days: Sequence[Strength]) -> StrengthChart:
    days = days[-MOST_DAYS:]
    ends = [
        max(-WIDEST_RATING, min(end, WIDEST_RATING)) for day in days for end in day.estimate.interval or ()
    ]
    ticks = round_ticks([*ends, *(day.estimate.value for day in days), -1])
    scale = Scale(ticks[0], ticks[-1], STRENGTH_HEIGHT, 0)

    def down(rating: float) -> float:
        return max(0, min(scale(rating), STRENGTH_HEIGHT))

    marks = [
        StrengthMark(
            strength=day,
            across=round(100 * (index + 0.5) / len(days), 2),
            down=down(day.estimate.value),
            interval=(down(interval[0]), down(interval[1])) if (interval := day.estimate.interval) else None,
        )
        for index, day in enumerate(days)
    ]
    return StrengthChart(marks, [(tick, down(tick)) for tick in ticks])
