"""Choosing who sits out. Byes are counted over the night and its season, so leaving gains nothing."""

from collections import Counter
from collections.abc import Sequence

from tournaments.seating.field import Seating
from tournaments.seating.past import Past


def pick_byes(
    count: int, candidates: Sequence[int], history: Sequence[Seating], past: Past | None = None
) -> tuple[int, ...]:
    """Return the `count` candidates who should sit out.

    Those who have sat out the smallest share of their sittings this season come first, then those with the
    fewest byes tonight. Ties go to whoever attended most, and then to the earlier candidate.
    """
    if not count:
        return ()
    had, attended = _byes_had(history), _attended(history)
    shares = _shares(candidates, history, past) if past else {}
    attended.update(past.attended if past else ())
    return tuple(
        sorted(candidates, key=lambda each: (shares.get(each, 0), had[each], -attended[each]))[:count]
    )


def byes_early_in_season(seating: Seating, history: Sequence[Seating], past: Past) -> list[int]:
    """Return the players with a bye who have sat out a greater share of sittings than a seated player."""
    shares = _shares(seating.players, history, past)
    least = min((shares[player] for table in seating.tables for player in table), default=1)
    return [player for player in seating.byes if shares[player] > least]


def bye_out_of_turn(seating: Seating, history: Sequence[Seating]) -> tuple[int, int] | None:
    """Return a player who has a bye too soon, and a seated player who has had fewer byes.

    Return None if the byes are fair.
    """
    if not seating.byes:
        return None
    had = _byes_had(history)
    most = max(seating.byes, key=had.__getitem__)
    fewest = min((player for table in seating.tables for player in table), key=had.__getitem__, default=most)
    return (most, fewest) if had[most] > had[fewest] else None


def _byes_had(history: Sequence[Seating]) -> Counter[int]:
    return Counter(player for seating in history for player in seating.byes)


def _attended(history: Sequence[Seating]) -> Counter[int]:
    return Counter(player for seating in history for player in seating.players)


def _shares(players: Sequence[int], history: Sequence[Seating], past: Past) -> dict[int, float]:
    had, attended = _byes_had(history), _attended(history)
    return {
        each: (past.byes[each] + had[each]) / (past.attended[each] + attended[each] or 1) for each in players
    }
