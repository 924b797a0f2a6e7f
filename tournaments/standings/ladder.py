"""Every bot's rating, over all public arenas that score on one scale."""

import math
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from bots.services.bots import house_player
from games.accounts.models import Player
from tournaments.models import Meeting, Tally
from tournaments.ranking.intervals import Moments
from tournaments.ranking.ratings import Pair, Ratings
from tournaments.ranking.scales import DEFAULT_SCALE
from tournaments.ranking.sums import Contestant, Sums
from tournaments.services.results import tallies
from tournaments.standings.rows import Row, by_name, shown

ANCHOR = "house-heuristic"


def ladder(scale: str = DEFAULT_SCALE, *, by_version: bool = False) -> list[Row]:
    """Best first. A retired bot is left out, though its matches still inform the others' ratings."""
    sums = tallies.read(Tally.objects.filter(ladder=scale))
    players = Player.objects.filter(bot__retired_at=None).in_bulk({who.player for who in sums})
    ratings = _fit(scale, by_version, frozenset(sums.items()))
    listed = by_name(shown((who for who in sums if who.player in players), by_version=by_version), players)
    listed.sort(key=lambda who: -ratings.values.get(who, -math.inf))
    rows = {
        who: Row(
            rank=rank if who in ratings.values else None,
            player=players[who.player],
            version=who.version or None,
            sums=sums[who],
            estimate=ratings.rating(who),
        )
        for rank, who in enumerate(listed, start=1)
    }
    for who, below in pairwise(who for who in listed if who in ratings.values):
        gap = ratings.gap(who, below)
        rows[who].too_close = gap.margin is None or gap.value <= gap.margin
    return list(rows.values())


@lru_cache(maxsize=8)
def _fit(scale: str, by_version: bool, sums: frozenset[tuple[Contestant, Sums]]) -> Ratings:
    """Meetings never change without the bots' sums changing too, so those tell when to fit again."""
    pairs: defaultdict[Pair, Moments] = defaultdict(Moments)
    for meeting in Meeting.objects.filter(ladder=scale):
        pair = meeting.pair if by_version else (Contestant(meeting.first_id), Contestant(meeting.second_id))
        pairs[pair] += Moments(**meeting.sums)
    faults = {who: each.fault_moments for who, each in sums}
    return Ratings(pairs, Contestant(house_player(ANCHOR).pk), faults)
