"""The rounds in which the stand-in moved for a seat, and what they cost that seat."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from games.play.models.match import Match
from games.play.models.round import Round
from games.rules.scoring import worst_score


@dataclass
class StandInPlay:
    rounds: int = 0
    cost: int = 0
    """The points that turn the seat's score in each of those rounds into the worst possible."""


def stand_in_play(matches: Iterable[Match]) -> defaultdict[tuple[UUID, int], StandInPlay]:
    """Return the stand-in's part in the finished rounds, by match id and seat."""
    by_id = {match.pk: match for match in matches}
    rounds = Round.objects.filter(match__in=by_id).exclude(stand_in_seats=[])
    found: defaultdict[tuple[UUID, int], StandInPlay] = defaultdict(StandInPlay)
    columns = ("match", "stand_in_seats", "trump", "targets", "scores")
    for match, seats, trump, targets, scores in rounds.values_list(*columns):
        for seat in seats if scores else ():
            each = found[match, seat]
            each.rounds += 1
            each.cost += worst_score(by_id[match].rules, targets[seat], trump or None) - scores[seat]
    return found
