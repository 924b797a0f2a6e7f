"""Advice for a person who is playing house bots."""

from dataclasses import replace
from random import Random
from uuid import UUID

from bots.house.registry import HOUSE_BOTS
from bots.house.search import EXPERT_TO_WIN, SEARCH
from bots.kinds import thinking
from bots.kinds.fair_queue import on_behalf_of
from bots.review.evaluation.judging import advice_from
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.queries.observations import SeatedMatch, observation_of
from games.web.refusals import ConflictError, ForbiddenError

ADVISERS = {"house-expert": EXPERT_TO_WIN, "house-search": replace(SEARCH, to_win=True)}


def hint(match_id: UUID, *, by: Player) -> dict[str, object]:
    """Return the best choice for winning the match and each choice's worth, from what this seat can see."""
    table = SeatedMatch.load(match_id, by)
    house_bots = table.match.seats.filter(player__kind=Player.Kind.HOUSE).count()
    if not table.match.is_friendly or not by.is_human or house_bots != 2:
        raise ForbiddenError(
            "Hints are for a person in a friendly match against two house bots.", code="no_hints"
        )
    observation = observation_of(table.match, table.seat)
    if observation["decision"] is None:
        raise ConflictError("It is not your turn, so there is nothing to advise on.", code="not_your_turn")
    limits.spend("hints", by)
    adviser = next(handle for handle in ADVISERS if not HOUSE_BOTS[handle].unavailable())
    with on_behalf_of(by.pk):
        rng = Random(observation["version"])
        choice = thinking.for_people.run(ADVISERS[adviser].choose, observation, rng)
        choice, values = thinking.for_people.run(advice_from, observation, choice)
    return {"version": observation["version"], "choice": choice, "adviser": adviser, "values": values}
