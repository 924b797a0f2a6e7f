"""Ratings for tests that need a ladder but not its matches."""

from bots.workshop.models.bot import Bot
from tournaments.ladder.models import Rating


def rate(handle, value, margin=0.2, matches=30, version=None, preset="standard"):
    """Store a rating for one of a bot's versions, by default the one that plays."""
    bot = Bot.objects.get(player__handle=handle)
    version = version or (bot.current.number if bot.current else 0)
    figures = {"value": value, "margin": margin, "matches": matches, "rounds": 9 * matches}
    return Rating.objects.update_or_create(
        preset=preset, player=bot.player, version=version, defaults=figures
    )[0]
