"""Every bot's rating, over all public arenas that score on one scale."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from bots.services.bots import house_player
from games.accounts.models import Player
from tournaments.models import Meeting, Tally
from tournaments.ranking.intervals import Estimate, Moments
from tournaments.ranking.ratings import Pair, Ratings
from tournaments.ranking.scales import DEFAULT_SCALE
from tournaments.ranking.sums import Contestant, Sums
from tournaments.services.results import tallies
from tournaments.standings.rows import Row, by_name, give_places, shown

ANCHOR = "house-heuristic"
SETTLED_MATCHES = 10
"""A few matches may agree by chance, and so give a narrow interval that is not to be trusted."""
SETTLED_MARGINS = {"difference": 0.4, "bid-difference": 0.4, "made-bid": 0.8, "penalty": 0.8}
"""In points a round. The last two scales scatter about twice as widely."""


def ladder(scale: str = DEFAULT_SCALE, *, by_version: bool = False) -> list[Row]:
    """Best first. A retired bot is left out, though its matches still inform the others' ratings."""
    sums = tallies.read(Tally.objects.filter(ladder=scale))
    active = Player.objects.filter(bot__retired_at=None).select_related("owner")
    players = active.in_bulk({who.player for who in sums})
    ratings = ratings_of(scale, sums, by_version=by_version)
    listed = by_name(shown((who for who in sums if who.player in players), by_version=by_version), players)
    listed.sort(key=lambda who: -ratings.values.get(who, -math.inf))
    rows = {
        who: Row(
            rank=rank if who in ratings.values else None,
            player=players[who.player],
            version=who.version or None,
            sums=sums[who],
            estimate=(estimate := ratings.rating(who)),
            provisional=players[who.player].handle != ANCHOR and is_provisional(estimate, sums[who], scale),
            fault_points=sums[who].faults * (1 if scale == "penalty" else -1),
        )
        for rank, who in enumerate(listed, start=1)
    }

    def too_close(row: Row, below: Row) -> bool:
        gap = ratings.gap(row.who, below.who)
        return gap.margin is None or gap.value <= gap.margin

    for row, below in pairwise(row for row in rows.values() if row.rank):
        row.too_close = too_close(row, below)
    give_places(rows.values(), too_close)
    return list(rows.values())


def is_provisional(rating: Estimate | None, sums: Sums, scale: str) -> bool:
    if rating is None or rating.margin is None:
        return True
    return sums.matches < SETTLED_MATCHES or rating.margin > SETTLED_MARGINS[scale]


def ratings_of(scale: str, sums: Mapping[Contestant, Sums], *, by_version: bool) -> Ratings:
    return _fit(scale, by_version, frozenset(sums.items()))


@lru_cache(maxsize=8)
def _fit(scale: str, by_version: bool, sums: frozenset[tuple[Contestant, Sums]]) -> Ratings:
    """Meetings never change without the bots' sums changing too, so those tell when to fit again."""
    pairs: defaultdict[Pair, Moments] = defaultdict(Moments)
    for meeting in Meeting.objects.filter(ladder=scale):
        pair = meeting.pair if by_version else (Contestant(meeting.first_id), Contestant(meeting.second_id))
        pairs[pair] += Moments(**meeting.sums)
    faults = {who: each.fault_moments for who, each in sums}
    return Ratings(pairs, Contestant(house_player(ANCHOR).pk), faults)
