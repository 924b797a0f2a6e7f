"""What a bot's workshop page shows its owner about the bot itself."""

from django.db.models import QuerySet

from bots.workshop.access import check_owns
from bots.workshop.models.bot import Bot
from bots.workshop.queries import bots
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.matches import find_matches


def own_matches(viewer: Player | None, bot: Bot, *, ranked: bool) -> QuerySet[Match]:
    """Return the bot's matches, newest first, leaving out matches for which someone else borrowed it."""
    borrowed = bot.player.seats.filter(borrowed=True).values("match")
    return find_matches(viewer, player=bot.player.handle, ranked=ranked).exclude(pk__in=borrowed)


def practice_opponents(viewer: Player | None, bot: Bot) -> dict[str, list[str]]:
    """Return the handles that the bot may practise against, under headings. Only its owner may ask."""
    check_owns(bot, by=viewer)
    own = [each.handle for each in bots.own_bots(viewer) if each.status != "retired"]
    others = bots.sparring_partners().exclude(player__owner=viewer).order_by("player__handle")
    return {
        "House bots": bots.house_bots(),
        "Your other bots": [handle for handle in own if handle != bot.player.handle],
        "On the ladder": [str(handle) for handle in others.values_list("player__handle", flat=True)],
    }
