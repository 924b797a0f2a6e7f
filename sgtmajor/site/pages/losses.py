"""Points lost a round, laid out for a player's page and a bot's workshop."""

from typing import Any

from django.http import HttpRequest

from bots.review.evaluation.breakdown import KIND_NAMES
from bots.review.evaluation.words import deed
from games.accounts.models import Player
from games.web.reading import read
from tournaments.standings.pages.charts import Scale, round_ticks

Document = dict[str, Any]
_CHART_HEIGHT = 150
_MOST_BARS = 30
_MOST_VERSIONS = 5


def player_losses(request: HttpRequest, player: Player) -> Document | None:
    """For people alone: a bot's figures belong to its versions."""
    if not player.is_human:
        return None
    figures = read(request, f"players/{player.pk}/reviews/")
    if not figures["rounds"]:
        return None
    kinds = [(kind, KIND_NAMES[kind], lost) for kind, lost in figures["by_kind"].items()]
    matches = [match for match in figures["results"] if match["rounds"]][:_MOST_BARS]
    return {**figures, "kinds": kinds, "chart": _stacked_bars(matches[::-1])}


def version_losses(request: HttpRequest, handle: str) -> Document:
    """A column for each of the latest versions that has been reviewed."""
    versions = [each for each in read(request, f"bots/{handle}/reviews/")["results"] if each["rounds"]]
    versions = versions[:_MOST_VERSIONS]
    targets = sorted({target for each in versions for target in each["by_target"]}, key=int, reverse=True)
    for version in versions:
        for mistake in version["worst"]:
            mistake["deed"] = deed(mistake)
    return {
        "versions": versions,
        "rough": any(each["rough"] for each in versions),
        "by_kind": [
            (name, [each["by_kind"].get(kind) for each in versions])
            for kind, name in KIND_NAMES.items()
            if any(kind in each["by_kind"] for each in versions)
        ],
        "by_target": [
            (target, [each["by_target"].get(target, {}).get("points_lost_per_round") for each in versions])
            for target in targets
        ],
    }


def _stacked_bars(matches: list[Document]) -> Document:
    """A bar for each match, in pieces by kind of decision. Across is in percent, and down in pixels."""
    gains_left_out = [{kind: max(0, lost) for kind, lost in match["by_kind"].items()} for match in matches]
    ticks = round_ticks([sum(losses.values()) for losses in gains_left_out])
    down = Scale(0, ticks[-1], _CHART_HEIGHT, 0)
    pitch = 100 / max(len(matches), 8)
    bars = [
        {**match, "left": round(pitch * (index + 0.15), 2), "pieces": _pieces(losses, down)}
        for index, (match, losses) in enumerate(zip(matches, gains_left_out, strict=True))
    ]
    levels = [(tick, down(tick)) for tick in ticks]
    return {"height": _CHART_HEIGHT, "levels": levels, "width": round(pitch * 0.7, 2), "bars": bars}


def _pieces(losses: dict[str, float], down: Scale) -> list[dict[str, Any]]:
    pieces, below = [], 0.0
    for kind, lost in reversed(losses.items()):
        top = down(below + lost)
        pieces.append({"kind": kind, "top": top, "height": round(down(below) - top, 1)})
        below += lost
    return pieces
