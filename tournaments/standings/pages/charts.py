"""The geometry of the standings' pictures. Across is in percent, and down in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

HEIGHT = 240
LABEL_HEIGHT = 17
MOST_NAMED = 6
MOST_LINES = 30
MOST_TICKS = 6


@dataclass(frozen=True)
class Scale:
    """Maps `low` to `start` and `high` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)


def round_ticks(values: Sequence[float]) -> list[int]:
    """A few round numbers that span the values and zero."""
    low, high = min(0, *values), max(1, *values)
    rough = max(1, (high - low) / (MOST_TICKS - 1))
    power = 10 ** math.floor(math.log10(rough))
    step = next(int(power * times) for times in (1, 2, 5, 10) if power * times >= rough)
    return list(range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step))


def spread(heights: Sequence[float]) -> list[float]:
    """Heights near these, in the same order, at which labels neither touch nor leave the chart."""
    placed, above = list(heights), -math.inf
    order = sorted(range(len(placed)), key=heights.__getitem__)
    for rank, index in enumerate(order):
        lowest = HEIGHT - (len(order) - 1 - rank) * LABEL_HEIGHT
        above = placed[index] = min(max(heights[index], above + LABEL_HEIGHT), lowest)
    return placed


def progress_chart(progress: dict[str, Any]) -> dict[str, Any] | None:
    """A line for each player's running total, from zero. The leaders' are named."""
    steps, series = progress["steps"], progress["series"][:MOST_LINES]
    if not steps or not series:
        return None
    ticks = round_ticks([total for each in series for total in each["totals"]])
    across, down = Scale(0, len(steps), 0, 100), Scale(ticks[0], ticks[-1], HEIGHT, 0)
    paths = [
        " ".join(f"{across(step)},{down(total)}" for step, total in enumerate([0, *each["totals"]]))
        for each in series
    ]
    leaders = series[:MOST_NAMED]
    labels = spread([down(each["totals"][-1]) for each in leaders])
    stride = math.ceil(len(steps) / MOST_TICKS)
    return {
        "height": HEIGHT,
        "levels": [(tick, down(tick)) for tick in ticks],
        "steps": [(steps[step - 1], across(step)) for step in range(len(steps), 0, -stride)],
        "leaders": list(zip(leaders, paths, labels, strict=False)),
        "others": paths[MOST_NAMED:],
    }


def interval_bars(rows: Sequence[dict[str, Any]], estimate: str) -> list[dict[str, float] | None]:
    """Each row's interval on one scale that includes zero; None for a row that has none yet."""
    across = _interval_scale(rows)

    def bar(value: float, low: float, high: float) -> dict[str, float]:
        return {"zero": across(0), "low": across(low), "mark": across(value), "high": across(high)}

    return [bar(row[estimate], *row["interval"]) if row["interval"] else None for row in rows]


def interval_ticks(rows: Sequence[dict[str, Any]]) -> list[tuple[float, float, str]]:
    """The labels of that scale, each with its place and anchor: both ends, and zero where it has room."""
    across = _interval_scale(rows)
    if across.low == across.high:
        return []
    zero = [(0.0, across(0), "middle")] if 38 < across(0) < 62 else []
    return [(across.low, 0, "start"), *zero, (across.high, 100, "end")]


def _interval_scale(rows: Sequence[dict[str, Any]]) -> Scale:
    ends = [0, *(end for row in rows for end in row["interval"] or ())]
    return Scale(min(ends), max(ends), 4, 96)
