"""What pages call the players of a match."""

from typing import Any

from games.accounts.models import Player

Document = dict[str, Any]


def seat_names(match: Document) -> list[str]:
    """By seat. Two seats of one name are told apart by a letter."""
    names = [_seat_name(seat) for seat in match["seats"]]
    return [
        f"{name} {'ABC'[names[:index].count(name)]}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _seat_name(seat: Document) -> str:
    player = seat["player"]
    if player is None:
        return "Open seat" if not seat["accepted"] else "Player"
    if player["kind"] == Player.Kind.HOUSE:
        return str(player["handle"]).removeprefix("house-").capitalize()
    return str(player["name"])
