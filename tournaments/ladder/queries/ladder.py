"""Every bot's rating, over all public arenas that score on one scale."""

from tournaments.events.scales import DEFAULT_SCALE
from tournaments.ladder.queries import fitting
from tournaments.standings.models import Tally
from tournaments.standings.queries.results import read_tallies
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.sums import Contestant


def ladder_rows(
    scale: str = DEFAULT_SCALE, *, by_version: bool = False, top: int | None = None, player: int | None = None
) -> list[Row]:
    """Return the rows, best first. `top` prefers settled ratings, and `player` keeps one bot's rows."""
    rungs = [fitting.Rung(*each) for each in fitting.latest(scale, "versions" if by_version else "bots")]
    rungs = [rung for rung in rungs if player in (None, rung.player)]
    if top is not None:
        rungs = sorted(rungs, key=lambda rung: rung.provisional)[:top]
    players = fitting.listed_players().select_related("owner").in_bulk({rung.player for rung in rungs})
    sums = read_tallies(Tally.objects.filter(ladder=scale, player__in=players))
    return [
        Row(
            rank=rung.rank,
            player=players[rung.player],
            version=rung.version or None,
            sums=sums[who],
            estimate=fitting.estimate_of(rung.rating),
            too_close=rung.too_close,
            place=rung.place,
            place_too_close=rung.place_too_close,
            provisional=rung.provisional,
            fault_points=sums[who].faults * (1 if scale == "penalty" else -1),
        )
        for rung in rungs
        if (who := Contestant(rung.player, rung.version)) in sums
    ]
