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
    """Return the rows, best first. `top` prefers settled ratings, and `player` picks one bot."""
    stored = [
        fitting.StoredRow(*each) for each in fitting.latest(scale, "versions" if by_version else "bots")
    ]
    stored = [row for row in stored if player in (None, row.player)]
    if top is not None:
        stored = sorted(stored, key=lambda row: row.provisional)[:top]
    players = fitting.listed_players().select_related("owner").in_bulk({row.player for row in stored})
    sums = read_tallies(Tally.objects.filter(ladder=scale, player__in=players))
    return [
        Row(
            rank=row.rank,
            player=players[row.player],
            version=row.version or None,
            sums=sums[who],
            estimate=fitting.estimate_of(row.rating),
            too_close=row.too_close,
            place=row.place,
            place_too_close=row.place_too_close,
            provisional=row.provisional,
            fault_points=sums[who].faults * (1 if scale == "penalty" else -1),
        )
        for row in stored
        if (who := Contestant(row.player, row.version)) in sums
    ]
