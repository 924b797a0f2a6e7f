"""Seats a sitting as the next step of a plan for all that remain, so that later ones are not cornered."""

from collections.abc import Sequence
from random import Random

from tournaments.seating.byes import pick_byes
from tournaments.seating.designs import design
from tournaments.seating.field import TABLE_SIZE, Seating, meetings, split
from tournaments.seating.search import untangle

_MOST_SEATS_PLANNED = 1500


def balanced(
    players: Sequence[int], sizes: list[int], history: Sequence[Seating], sittings_left: int, rng: Random
) -> Seating:
    """Nothing is stored between sittings: the design is laid over the first one, however that was seated.

    While the field is steady the design needs no mending. Once it changes, search mends what is left of it.
    """
    ahead = max(1, min(sittings_left, _MOST_SEATS_PLANNED // len(players)))
    planned: list[Seating] = []
    for order in _orders(players, history, ahead, rng):
        byes = pick_byes(len(players) - sum(sizes), order[::-1], [*history, *planned])
        tables = split(_without(order, byes), sizes)
        planned.append(Seating(tuple(map(tuple, tables)), byes))
    plan = untangle([[list(table) for table in seating.tables] for seating in planned], history, rng)
    options = [
        Seating(tuple(map(tuple, tables)), old.byes) for tables, old in zip(plan, planned, strict=True)
    ]
    if planned[0].byes:
        return options[0]
    # Without byes the sittings can come in any order, and the night may end early: repeats go last.
    met = meetings(history)
    return min(options, key=lambda option: sum(met[pair] for pair in meetings([option])))


def _orders(players: Sequence[int], history: Sequence[Seating], count: int, rng: Random) -> list[list[int]]:
    """For each sitting ahead, the players in the design's order, with those it leaves over at the end."""
    places = _places(players, history, rng)
    sittings = design(len(places))
    everyone_meets = 2 * len(sittings) == len(places) - 1
    orders = []
    for index in range(len(history), len(history) + count):
        if index >= len(sittings) and not everyone_meets:
            orders.append(rng.sample(list(players), len(players)))
            continue
        tables = [
            [player for place in table if (player := places[place]) is not None]
            for table in sittings[index % len(sittings)]
        ]
        orders.append([player for table in sorted(tables, key=len, reverse=True) for player in table])
    return orders


def _places(players: Sequence[int], history: Sequence[Seating], rng: Random) -> list[int | None]:
    """Who holds each place in the design. A newcomer takes a place that someone has left."""
    first = [*map(sorted, history[0].tables), sorted(history[0].byes)] if history else []
    present = set(players)
    places = [player if player in present else None for table in first for player in table]
    newcomers = sorted(present.difference(places))
    if not history:
        rng.shuffle(newcomers)
    places = [newcomers.pop() if player is None and newcomers else player for player in places] + [*newcomers]
    if places.count(None) >= TABLE_SIZE:
        places = [player for player in places if player is not None]
    return places + [None] * (-len(places) % TABLE_SIZE)


def _without(order: list[int], byes: tuple[int, ...]) -> list[int]:
    """Each bye's seat goes to a player from the end of the order, so the other tables stay whole."""
    seated, left_over = order[: len(order) - len(byes)], order[len(order) - len(byes) :]
    stand_ins = [player for player in left_over if player not in byes]
    return [stand_ins.pop() if player in byes else player for player in seated]
