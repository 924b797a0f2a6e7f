"""Keeping out a bot that a director has removed."""

from games.accounts.models import Player
from games.web.refusals import ForbiddenError
from tournaments.events.access import check_directs, directs
from tournaments.events.models.event import Competition


def note_withdrawal(event: Competition, player: Player, *, by: Player) -> None:
    if player.owner_id and not by.speaks_for(player):
        event.removed.add(player)


def check_not_removed(event: Competition, player: Player, *, by: Player) -> None:
    if not event.removed.contains(player):
        return
    if not directs(by, event):
        detail = f"A director removed {player} from {event}. Ask them to let it back."
        raise ForbiddenError(detail, code="removed", attr="player")
    event.removed.remove(player)


def let_back(event: Competition, player: Player, *, by: Player) -> None:
    """Let a removed bot's owner enter it again.

    The bot is not entered for them, since the terms may have changed.
    """
    check_directs(event, by=by)
    event.removed.remove(player)
