"""An estimate of how much better one bot is than another, from the points that each throws away.

It is for an author's own experiments. No ranking may use it, since a bot could be tuned to please the review.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bots.review.evaluation.effort import QUICK
from bots.review.evaluation.values import cannot_judge, is_forced, loss_alone
from games.rules.record import Record
from games.rules.replay import choices
from games.rules.ruleset import Rules


class _Bias(NamedTuple):
    """A bias says how far true leads lay from their estimates in benchmarks/estimate.py."""

    least: float
    most: float
    """A large lead was between these multiples of its estimate."""
    offset: float
    """A small lead was within this many points a round of its estimate."""


_WITHOUT_EXCHANGE = _Bias(0.95, 1.15, 0.07)
_WITH_EXCHANGE = _Bias(0.8, 1.1, 0.07)
_UNDER_PENALTY = _Bias(0.55, 1.3, 0.55)


def lead_of_seat(record: Record, seat: int) -> float | None:
    """Return how many fewer points the seat lost than the mean of the other two.

    Return None if the match has a decision that the review cannot judge.
    """
    lost = [0.0, 0.0, 0.0]
    for seen, move in choices(record):
        if is_forced(seen):
            continue
        if cannot_judge(seen):
            return None
        lost[move.seat] += loss_alone(seen, move.choice, QUICK)
    return (sum(lost) - lost[seat]) / 2 - lost[seat]


def lead_in_each_seat(records: Sequence[Record]) -> float | None:
    """Return the total lead of a bot that sat in seat 0 of the first match, seat 1 of the next, and so on."""
    total = 0.0
    for seat, record in enumerate(records):
        if (lead := lead_of_seat(record, seat)) is None:
            return None
        total += lead
    return total


def allowing_for_bias(interval: tuple[float, float], rules: Rules) -> tuple[float, float]:
    """Widen an estimate's interval so that it covers what a long run of scores would show."""
    bias = _WITHOUT_EXCHANGE if rules.exchange == "none" else _WITH_EXCHANGE
    least, most, offset = _UNDER_PENALTY if rules.sign < 0 else bias
    low, high = interval
    return min(least * low, most * low) - offset, max(least * high, most * high) + offset
