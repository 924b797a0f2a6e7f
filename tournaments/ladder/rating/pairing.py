"""This module chooses the three versions whose meeting will tell the most about their ratings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

PLACE_MATCHES = 10
PLACE_MARGIN = 0.4
TOP = 10
TOP_MARGIN = 0.15
FURTHER_MATCHES = 9
"""A version plays this many more matches when it gains a place, and when it is first gone back to."""
MOST_MATCHES = 1500
"""A version is settled after this many matches, however its results scatter. Older scores are deleted."""
HEAD_START_SECONDS = 1200
"""An account's new versions go first until the account has used this much of the last hour."""
_NEAR = 1.0
_NEIGHBOURS = 6
_MOST_SLOWER = 2


@dataclass(frozen=True)
class Entrant:
    """A version that may play now."""

    who: Contestant
    owner: int | None = None
    remote: bool = False
    rating: Estimate | None = None
    matches: int = 0
    play_to: int = 0
    """The version plays on until it has this many matches, however sure its rating is."""
    pace: float = math.inf
    """The version's quickest recent trio took this many seconds."""

    @property
    def value(self) -> float:
        return self.rating.value if self.rating else 0

    @property
    def margin(self) -> float:
        return math.inf if self.rating is None or self.rating.margin is None else self.rating.margin

    @property
    def has_place(self) -> bool:
        return earns_place(self.rating, self.matches)


def earns_place(rating: Estimate | None, matches: int) -> bool:
    if rating is None or rating.margin is None:
        return False
    return matches >= PLACE_MATCHES and rating.margin <= PLACE_MARGIN


def unsettled(field: Sequence[Entrant]) -> list[Entrant]:
    """Return the entrants that should keep playing.

    They have no place yet, have matches still to play, or may be in the top ten with a margin that is too
    wide.
    """
    best = sorted((each.value for each in field if each.has_place), reverse=True)
    tenth = best[TOP - 1] if len(best) >= TOP else -math.inf
    return [
        each
        for each in field
        if each.matches < MOST_MATCHES
        and (
            not each.has_place
            or each.matches < each.play_to
            or (each.margin > TOP_MARGIN and each.value + each.margin >= tenth)
        )
    ]


def most_urgent(waiting: Sequence[Entrant], used: Mapping[int | None, float]) -> Entrant:
    """Return the entrant that plays next.

    `used` has the seconds that each account's trios took in the last hour.
    """

    def urgency(each: Entrant) -> tuple[bool, bool, float, float]:
        seconds = used.get(each.owner, 0)
        is_new = not each.has_place and seconds < HEAD_START_SECONDS
        return not (is_new and each.owner), not is_new, seconds, -each.margin

    return min(waiting, key=urgency)


def lineup_for(entrant: Entrant, field: Sequence[Entrant], anchor: Entrant, rng: Random) -> list[Entrant]:
    """Return the entrant and two opponents, in a random order. No owner has two seats.

    A remote bot meets only the anchor, since it can change how it plays at any time, and could otherwise hand
    points to a friend. A version that has yet to play also meets only the anchor.
    """
    lineup = [entrant]
    if entrant.rating and not entrant.remote:
        # Sometimes leave a seat for the anchor. Matches among neighbours alone would show their order, but
        # not how far above the anchor they all are.
        for _ in range(rng.choice((1, 2))):
            lineup += _neighbour(lineup, field, rng)
    lineup += [anchor] * (3 - len(lineup))
    rng.shuffle(lineup)
    return lineup


def _neighbour(lineup: Sequence[Entrant], field: Sequence[Entrant], rng: Random) -> list[Entrant]:
    """Return a list of one version rated near the first in the lineup, or an empty list.

    A version with a less certain rating is likelier to be chosen.
    """
    first, owners = lineup[0], {each.owner for each in lineup if each.owner}
    suitable = [
        each
        for each in field
        if _suits(each, first) and each.owner not in owners and all(each.who != other.who for other in lineup)
    ]
    near = sorted(suitable, key=lambda each: abs(each.value - first.value))[:_NEIGHBOURS]
    return rng.choices(near, [min(each.margin, 1) ** 2 + 1e-6 for each in near]) if near else []


def _suits(opponent: Entrant, entrant: Entrant) -> bool:
    """Return whether the opponent may meet the entrant.

    Versions with no place meet each other, unless the opponent is much slower.
    """
    if opponent.remote or not opponent.rating or abs(opponent.value - entrant.value) > _NEAR:
        return False
    if entrant.has_place:
        return opponent.has_place
    return not opponent.has_place and opponent.pace < _MOST_SLOWER * entrant.pace
