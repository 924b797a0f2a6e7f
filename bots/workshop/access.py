"""These rules say who may change a bot, and who may read what is private about it."""

from django.db.models import Q

from bots.workshop.models.bot import Bot
from games.accounts.models import Player
from games.play.access import match_access
from games.play.queries.shared_deals import dealt_elsewhere
from games.web.refusals import ConflictError, ForbiddenError


def owns(viewer: Player | None, bot: Bot) -> bool:
    return viewer is not None and viewer.pk == bot.player.owner_id


def check_owns(bot: Bot, *, by: Player | None) -> None:
    if not owns(by, bot):
        raise ForbiddenError("Only the bot's owner may do this, with their own token.", code="not_your_bot")


def check_manages(bot: Bot, *, by: Player) -> None:
    """Refuse anyone but the bot's owner, and everyone once the bot is retired."""
    check_owns(bot, by=by)
    if bot.retired_at:
        raise ConflictError(f"{bot} is retired. Register a new bot.", code="retired")


def readable_logs(viewer: Player | None, bot: Bot, path: str) -> Q:
    """Select the bot's calls or faults that the viewer may read, as its owner or as a contest's director.

    `path` leads from those rows to their match. Any other viewer is refused.
    """
    access = match_access(viewer)
    inspected = access.matches_with_readable_logs()
    if not owns(viewer, bot) and bot.player.seats.filter(match__in=inspected).exists():
        return Q(**{f"{path}pk__in": inspected}) & ~dealt_elsewhere(path)
    check_owns(bot, by=viewer)
    return access.not_hidden(path) & ~dealt_elsewhere(path)
