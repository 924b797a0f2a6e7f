from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tournaments.standings.pages import charts
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.intervals import Estimate


def test_lines_start_at_zero_and_end_at_their_totals():
    lines = [charts.ChartLine("Ann", None, [5, 10]), charts.ChartLine("Bea", None, [0, -10])]
    chart = charts.progress_chart([1, 2], lines)
    assert chart.levels == [(-10, 240), (-5, 180), (0, 120), (5, 60), (10, 0)]
    assert [path for _, path, _ in chart.leaders] == [
        "0.0,120.0 50.0,60.0 100.0,0.0",
        "0.0,120.0 50.0,120.0 100.0,240.0",
    ]


def test_bars_share_one_scale_with_zero():
    rows = [
        Row(rank=1, player=None, version=None, sums=None, estimate=estimate)
        for estimate in (Estimate(3, 1), Estimate(1, None))
    ]
    assert charts.interval_bars(rows) == [charts.Bar(zero=4, low=50, mark=73, high=96), None]


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_a_few_ticks_span_the_values(values):
    ticks = charts.round_ticks(values)
    assert ticks[0] - 1e-9 <= min(values) <= max(values) <= ticks[-1] + 1e-9
    assert 0 in ticks
    assert 2 <= len(ticks) <= charts.MOST_TICKS + 1


@given(st.lists(st.integers(0, charts.HEIGHT), min_size=1, max_size=charts.MOST_NAMED))
def test_labels_never_touch_or_leave_the_chart(heights):
    placed = sorted(charts.spread(heights))
    assert 0 <= placed[0] <= placed[-1] <= charts.HEIGHT
    assert all(lower - upper >= charts.LABEL_HEIGHT for upper, lower in pairwise(placed))
