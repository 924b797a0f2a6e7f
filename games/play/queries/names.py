"""What pages call the players of a match."""

from games.accounts.models import Player

_LEVELS = {"random": "Easy", "heuristic": "Medium", "search": "Hard"}


def level_name(handle: str) -> str:
    """Return how hard a house bot is to beat, such as "Easy"."""
    strategy = handle.removeprefix("house-")
    return _LEVELS.get(strategy, strategy.capitalize())


def house_bot_name(handle: str) -> str:
    """Return what a house bot is called where people play, such as "Easy bot"."""
    return f"{level_name(handle)} bot"


def seat_name(player: Player | None, accepted: bool, has_people: bool) -> str:
    if player is None:
        return "Player" if accepted else "Open seat"
    if player.kind != Player.Kind.HOUSE:
        return player.name
    handle = str(player.handle)
    return house_bot_name(handle) if has_people else handle.removeprefix("house-").capitalize()


def with_letters(names: list[str]) -> list[str]:
    """Add A, B or C to each name that occurs more than once."""
    return [
        f"{name} {'ABC'[names[:index].count(name)]}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
