"""What pages call the players of a match."""

from typing import Any

from games.accounts.models import Player

Document = dict[str, Any]

_LEVELS = {"random": "Easy", "heuristic": "Medium", "search": "Hard"}


def level_name(handle: str) -> str:
    """How hard a house bot is to beat, for people who do not write bots."""
    strategy = handle.removeprefix("house-")
    return _LEVELS.get(strategy, strategy.capitalize())


def among_people(handle: str) -> str:
    """What a house bot is called wherever people play."""
    return f"{level_name(handle)} bot"


def seat_names(match: Document) -> list[str]:
    """By seat. Two seats of one name are told apart by a letter."""
    kinds = [seat["player"] and seat["player"]["kind"] for seat in match["seats"]]
    has_people = Player.Kind.PERSON in kinds or Player.Kind.GUEST in kinds
    names = [_seat_name(seat, has_people) for seat in match["seats"]]
    return [
        f"{name} {'ABC'[names[:index].count(name)]}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _seat_name(seat: Document, has_people: bool) -> str:
    player = seat["player"]
    if player is None:
        return "Open seat" if not seat["accepted"] else "Player"
    if player["kind"] == Player.Kind.HOUSE and has_people:
        return among_people(player["handle"])
    if player["kind"] == Player.Kind.HOUSE:
        return str(player["handle"]).removeprefix("house-").capitalize()
    return str(player["name"])
