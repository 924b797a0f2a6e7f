"""Which rounds of a match the stand-in had a hand in, and what they cost."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from games.play.models.match import Match
from games.play.models.round import Round
from games.rules.scoring import worst_score


@dataclass
class StoodIn:
    rounds: int = 0
    cost: int = 0
    """Added to the seat's points, it makes each of those rounds the worst that it could have been."""


def stood_in(matches: Iterable[Match]) -> defaultdict[tuple[UUID, int], StoodIn]:
    """By match and seat, over the finished rounds."""
    by_id = {match.pk: match for match in matches}
    rounds = Round.objects.filter(match__in=by_id).exclude(stand_in_seats=[])
    found: defaultdict[tuple[UUID, int], StoodIn] = defaultdict(StoodIn)
    columns = ("match", "stand_in_seats", "trump", "targets", "scores")
    for match, seats, trump, targets, scores in rounds.values_list(*columns):
        for seat in seats if scores else ():
            each = found[match, seat]
            each.rounds += 1
            each.cost += worst_score(by_id[match].rules, targets[seat], trump or None) - scores[seat]
    return found
