"""Computing a ladder's ratings. Workers store them, since the cost grows with the cube of the bots."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from bots.workshop.services.bots import house_player
from games.accounts.models import Player
from games.play.models.heartbeat import Heartbeat
from tournaments.ladder.models import LadderFit
from tournaments.standings.models import Meeting, Tally
from tournaments.standings.queries.results import read_tallies
from tournaments.standings.queries.rows import Row, by_name, give_places, shown
from tournaments.standings.ranking.intervals import Estimate, Moments
from tournaments.standings.ranking.ratings import Pair, Ratings
from tournaments.standings.ranking.sums import Contestant, Sums
from tournaments.standings.services import tallies

ANCHOR = "house-heuristic"
SETTLED_MATCHES = 10
"""A few matches may agree by chance, and so give a narrow interval that is not to be trusted."""
SETTLED_MARGINS = {"difference": 0.4, "bid-difference": 0.4, "made-bid": 0.8, "penalty": 0.8}
"""A rating with a wider margin, in points a round, is provisional. Two scales vary twice as much."""
QUICK_TO_FIT = 40
"""With no more tallies than this, fitting takes no longer than a query or two."""

Figure = tuple[float, float | None] | None
"""An estimate's value and margin, in a form that JSON can hold."""


class StoredRow(NamedTuple):
    player: int
    version: int
    rank: int | None
    rating: Figure
    too_close: bool
    place: int | None
    place_too_close: bool
    provisional: bool


class Gain(NamedTuple):
    player: int
    version: int
    rating: Figure
    previous: int | None
    gain: Figure


def listed_players() -> QuerySet[Player]:
    """Return those who appear on the ladder. A retired bot does not, though its matches still count."""
    return Player.objects.filter(bot__retired_at=None)


def states() -> dict[str, str]:
    """Return a text for each ladder that changes whenever its ratings would."""
    names = Heartbeat.objects.filter(name__startswith=tallies.LADDER_CHANGED)
    changed = dict(names.values_list("name", "at"))
    listed = Tally.objects.filter(ladder__isnull=False, player__in=listed_players())
    counts = listed.values_list("ladder").annotate(Count("pk"))
    return {
        str(scale): f"{count} {changed.get(f'{tallies.LADDER_CHANGED}{scale}')}" for scale, count in counts
    }


def latest(scale: str, part: str) -> list[Any]:
    """Return one part of the stored fit. A small ladder is refitted if stale; a large one may lag."""
    stored = LadderFit.objects.filter(scale=scale).values_list("state", part).first()
    is_small = not Tally.objects.filter(ladder=scale)[QUICK_TO_FIT:].exists()
    if is_small and (stored is None or stored[0] != states().get(scale)):
        return fit(scale)[part]
    return list(stored[1]) if stored else []


def fit(scale: str) -> dict[str, list[Any]]:
    sums = read_tallies(Tally.objects.filter(ladder=scale))
    if not sums:
        return {"bots": [], "versions": [], "gains": []}
    of_bots: defaultdict[Pair, Moments] = defaultdict(Moments)
    of_versions: dict[Pair, Moments] = {}
    columns = ("first", "first_version", "second", "second_version", "sums")
    for first, its_version, second, other_version, met in Meeting.objects.filter(ladder=scale).values_list(
        *columns
    ):
        of_bots[Contestant(first), Contestant(second)] += Moments(**met)
        of_versions[Contestant(first, its_version), Contestant(second, other_version)] = Moments(**met)
    anchor = Contestant(house_player(ANCHOR).pk)
    faults = {who: each.fault_moments for who, each in sums.items()}
    by_bot, by_version = Ratings(of_bots, anchor, faults), Ratings(of_versions, anchor, faults)
    players = listed_players().in_bulk({who.player for who in sums})
    return {
        "bots": _stored_rows(scale, by_bot, sums, players, by_version=False),
        "versions": _stored_rows(scale, by_version, sums, players, by_version=True),
        "gains": _gains(by_version, sums),
    }


def is_provisional(rating: Estimate | None, sums: Sums, scale: str) -> bool:
    if rating is None or rating.margin is None:
        return True
    return sums.matches < SETTLED_MATCHES or rating.margin > SETTLED_MARGINS[scale]


def estimate_of(figure: Figure) -> Estimate | None:
    return Estimate(*figure) if figure else None


def _figure(estimate: Estimate | None) -> Figure:
    return (estimate.value, estimate.margin) if estimate else None


def _stored_rows(
    scale: str,
    ratings: Ratings,
    sums: Mapping[Contestant, Sums],
    players: Mapping[int, Player],
    *,
    by_version: bool,
) -> list[StoredRow]:
    listed = by_name(shown((who for who in sums if who.player in players), by_version=by_version), players)
    listed.sort(key=lambda who: -ratings.values.get(who, -math.inf))
    rows = [
        Row(
            rank=rank if who in ratings.values else None,
            player=players[who.player],
            version=who.version or None,
            sums=sums[who],
            estimate=(estimate := ratings.rating(who)),
            provisional=players[who.player].handle != ANCHOR and is_provisional(estimate, sums[who], scale),
        )
        for rank, who in enumerate(listed, start=1)
    ]

    def too_close(row: Row, below: Row) -> bool:
        gap = ratings.gap(row.who, below.who)
        return gap.margin is None or gap.value <= gap.margin

    for row, below in pairwise(row for row in rows if row.rank):
        row.too_close = too_close(row, below)
    give_places(rows, too_close)
    return [
        StoredRow(
            *row.who,
            row.rank,
            _figure(row.estimate),
            row.too_close,
            row.place,
            row.place_too_close,
            row.provisional,
        )
        for row in rows
    ]


def _gains(ratings: Ratings, sums: Mapping[Contestant, Sums]) -> list[Gain]:
    gains = []
    last_rated: dict[int, Contestant] = {}
    for who in sorted(who for who in sums if who.version):
        rating = ratings.rating(who)
        previous = last_rated.get(who.player) if rating else None
        gain = ratings.gap(who, previous) if previous else None
        gains.append(Gain(*who, _figure(rating), previous.version if previous else None, _figure(gain)))
        if rating:
            last_rated[who.player] = who
    return gains
