"""The standings' charts. Positions across are in percent, and positions down in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tournaments.standings.queries.rows import Row

HEIGHT = 240
LABEL_HEIGHT = 17
MOST_NAMED = 6
MOST_LINES = 30
MOST_TICKS = 6


@dataclass(frozen=True)
class Scale:
    """A linear scale that maps `low` to `start` and `high` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)


def round_ticks(values: Sequence[float]) -> list[int]:
    """Return a few round numbers that span the values and zero."""
    low, high = min(0, *values), max(1, *values)
    rough = max(1, (high - low) / (MOST_TICKS - 1))
    power = 10 ** math.floor(math.log10(rough))
    step = next(int(power * times) for times in (1, 2, 5, 10) if power * times >= rough)
    return list(range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step))


def spread(heights: Sequence[float]) -> list[float]:
    """Return the `heights`, moved so that their labels neither touch nor leave the chart.

    Their order is kept.
    """
    placed, above = list(heights), -math.inf
    order = sorted(range(len(placed)), key=heights.__getitem__)
    for rank, index in enumerate(order):
        lowest = HEIGHT - (len(order) - 1 - rank) * LABEL_HEIGHT
        above = placed[index] = min(max(heights[index], above + LABEL_HEIGHT), lowest)
    return placed


class ChartLine(NamedTuple):
    name: str
    number: int | None
    totals: Sequence[float]


@dataclass(frozen=True)
class Chart:
    levels: list[tuple[int, float]]
    """The value and the height of each horizontal rule."""
    steps: list[tuple[int, float]]
    """The number and the position of each labelled step."""
    leaders: list[tuple[ChartLine, str, float]]
    """Each named line, with its points and the height of its label."""
    others: list[str]
    height: int = HEIGHT


def progress_chart(steps: Sequence[int], lines: Sequence[ChartLine]) -> Chart | None:
    """Return a chart of running totals that start from zero. The first few lines are named."""
    if not steps or not lines:
        return None
    lines = lines[:MOST_LINES]
    ticks = round_ticks([total for line in lines for total in line.totals])
    across, down = Scale(0, len(steps), 0, 100), Scale(ticks[0], ticks[-1], HEIGHT, 0)
    paths = [
        " ".join(f"{across(step)},{down(total)}" for step, total in enumerate([0, *line.totals]))
        for line in lines
    ]
    leaders = lines[:MOST_NAMED]
    labels = spread([down(line.totals[-1]) for line in leaders])
    stride = math.ceil(len(steps) / MOST_TICKS)
    return Chart(
        levels=[(tick, down(tick)) for tick in ticks],
        steps=[(steps[step - 1], across(step)) for step in range(len(steps), 0, -stride)],
        leaders=list(zip(leaders, paths, labels, strict=False)),
        others=paths[MOST_NAMED:],
    )


class Bar(NamedTuple):
    zero: float
    low: float
    mark: float
    high: float


def interval_bars(rows: Sequence[Row]) -> list[Bar | None]:
    """Return each row's interval on one scale that includes zero, or None for a row with no interval yet."""
    across = _interval_scale(rows)
    return [
        Bar(across(0), across(row.interval[0]), across(row.estimate.value), across(row.interval[1]))
        if row.estimate and row.interval
        else None
        for row in rows
    ]


def interval_ticks(rows: Sequence[Row]) -> list[tuple[float, float, str]]:
    """Return the value, position and anchor of each label on the scale of `interval_bars`.

    Both ends are labelled, and so is zero if it has room.
    """
    across = _interval_scale(rows)
    if across.low == across.high:
        return []
    zero = [(0.0, across(0), "middle")] if 38 < across(0) < 62 else []
    return [(across.low, 0, "start"), *zero, (across.high, 100, "end")]


def _interval_scale(rows: Sequence[Row]) -> Scale:
    ends = [0, *(end for row in rows for end in row.interval or ())]
    return Scale(min(ends), max(ends), 4, 96)
