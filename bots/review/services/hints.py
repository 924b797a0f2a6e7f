"""Advice for a person who is playing house bots."""

from uuid import UUID

from bots.house import choosing as house
from bots.house.registry import HOUSE_BOTS
from bots.kinds import thinking
from bots.kinds.fair_queue import on_behalf_of
from bots.review.evaluation.values import values_if_judged
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.queries.observations import SeatedMatch, observation_of
from games.web.refusals import ConflictError, ForbiddenError

ADVISERS = ("house-expert", "house-search")


def hint(match_id: UUID, *, by: Player) -> dict[str, object]:
    """Return the strongest house bot's choice and each choice's worth, using only what this seat can see."""
    table = SeatedMatch.load(match_id, by)
    house_bots = table.match.seats.filter(player__kind=Player.Kind.HOUSE).count()
    if table.match.ranked or table.match.sealed_until or not by.is_human or house_bots != 2:
        raise ForbiddenError(
            "Hints are for a person in a friendly match against two house bots.", code="no_hints"
        )
    observation = observation_of(table.match, table.seat)
    if observation["decision"] is None:
        raise ConflictError("It is not your turn, so there is nothing to advise on.", code="not_your_turn")
    limits.spend("hints", by)
    adviser = next(handle for handle in ADVISERS if not HOUSE_BOTS[handle].unavailable())
    with on_behalf_of(by.pk):
        choice = thinking.for_people.run(house.choose, adviser, observation, observation["version"])
        values = thinking.for_people.run(values_if_judged, observation, choice)
    return {"version": observation["version"], "choice": choice, "adviser": adviser, "values": values}
