"""The chart of the points that a person lost in each match, for site/player_losses.html."""

from dataclasses import dataclass

from bots.review.evaluation.breakdown import KIND_NAMES
from bots.review.queries import MatchLosses, PlayerLosses
from tournaments.standings.pages.charts import Scale, round_ticks

_HEIGHT = 150
_MOST_BARS = 30


@dataclass(frozen=True)
class Piece:
    kind: str
    top: float
    height: float


@dataclass(frozen=True)
class Bar:
    losses: MatchLosses
    left: float
    pieces: list[Piece]


@dataclass(frozen=True)
class LossChart:
    """In this chart, horizontal measures are percentages, and vertical measures are pixels from the top."""

    height: int
    bar_width: float
    bars: list[Bar]
    gridlines: list[tuple[int, float]]
    legend: list[tuple[str, str, float]]


def loss_chart(losses: PlayerLosses) -> LossChart:
    """Return a bar for each match, oldest first, with a piece for each kind of decision."""
    matches = [match for match in losses["results"] if match["rounds"]][:_MOST_BARS][::-1]
    without_gains = [{kind: max(0, lost) for kind, lost in match["by_kind"].items()} for match in matches]
    ticks = round_ticks([sum(by_kind.values()) for by_kind in without_gains])
    down = Scale(0, ticks[-1], _HEIGHT, 0)
    pitch = 100 / max(len(matches), 8)
    return LossChart(
        height=_HEIGHT,
        bar_width=round(pitch * 0.7, 2),
        bars=[
            Bar(match, round(pitch * (index + 0.15), 2), _pieces(by_kind, down))
            for index, (match, by_kind) in enumerate(zip(matches, without_gains, strict=True))
        ],
        gridlines=[(tick, down(tick)) for tick in ticks],
        legend=[(kind, KIND_NAMES[kind], lost) for kind, lost in losses["by_kind"].items()],
    )


def _pieces(by_kind: dict[str, float], down: Scale) -> list[Piece]:
    pieces, below = [], 0.0
    for kind, lost in reversed(by_kind.items()):
        top = down(below + lost)
        pieces.append(Piece(kind, top, round(down(below) - top, 1)))
        below += lost
    return pieces
