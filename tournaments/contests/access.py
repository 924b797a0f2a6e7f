"""This module says who may still withdraw a bot once entries have closed."""

from games.accounts.models import Player
from games.web.refusals import ForbiddenError
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.events.access import directs
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


def check_may_still_withdraw(contest: Tournament | Schedule, bot: Player, *, by: Player | None) -> None:
    if Deadlines(contest).have_closed(bot.owner_id) and not directs(by, contest):
        detail = f"The entries of {contest} have closed, so {bot} stays in unless a director withdraws it."
        raise ForbiddenError(detail, code="entries_closed")
