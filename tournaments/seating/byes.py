"""Choosing who sits out. Byes are counted over the whole night, so leaving and rejoining gains nothing."""

from collections import Counter
from collections.abc import Sequence

from tournaments.seating.field import Seating


def pick_byes(count: int, candidates: Sequence[int], history: Sequence[Seating]) -> tuple[int, ...]:
    """Return those with the fewest byes. Ties go to whoever attended most, then to the earlier candidate."""
    had = _byes_had(history)
    attended = Counter(player for seating in history for player in seating.players)
    return tuple(sorted(candidates, key=lambda player: (had[player], -attended[player]))[:count])


def bye_out_of_turn(seating: Seating, history: Sequence[Seating]) -> tuple[int, int] | None:
    """Return a player who has a bye too soon and a seated player who has had fewer, or None if it is fair."""
    if not seating.byes:
        return None
    had = _byes_had(history)
    most = max(seating.byes, key=had.__getitem__)
    fewest = min((player for table in seating.tables for player in table), key=had.__getitem__, default=most)
    return (most, fewest) if had[most] > had[fewest] else None


def _byes_had(history: Sequence[Seating]) -> Counter[int]:
    return Counter(player for seating in history for player in seating.byes)
