"""Balanced seating, which plans all the remaining sittings so that the later ones can avoid repeats too."""

from collections.abc import Sequence
from random import Random

from tournaments.seating.byes import pick_byes
from tournaments.seating.designs import design
from tournaments.seating.field import TABLE_SIZE, Seating, meetings, split
from tournaments.seating.mixing import mix
from tournaments.seating.past import Past
from tournaments.seating.search import untangle

_MOST_SEATS_PLANNED = 1500
_ROOMY_FIELD, _SHORT_NIGHT, _PLAYERS_PER_SITTING = 9, 3, 4


def balanced(
    players: Sequence[int],
    sizes: list[int],
    history: Sequence[Seating],
    sittings_left: int,
    rng: Random,
    past: Past | None = None,
) -> Seating:
    """Return the next seating of a plan in which as few pairs as possible meet twice.

    The plan is made afresh each time, by fitting a design from `designs` to the night's first sitting,
    however that was seated. If players have come or gone since, a search removes the repeats that this
    causes. Given the season's `past`, the first sitting mixes those who have met least this season, and so
    does every sitting of a night that is too short to need a plan.
    """
    if past and (not history or _needs_no_plan(len(history) + sittings_left, len(players))):
        return _by_season(players, sizes, history, past, rng)
    ahead = max(1, min(sittings_left, _MOST_SEATS_PLANNED // len(players)))
    planned: list[Seating] = []
    for order in _orders(players, history, ahead, rng):
        byes = pick_byes(len(players) - sum(sizes), order[::-1], [*history, *planned], past)
        tables = split(_without(order, byes), sizes)
        planned.append(Seating(tuple(map(tuple, tables)), byes))
    plan = untangle([[list(table) for table in seating.tables] for seating in planned], history, rng)
    options = [
        Seating(tuple(map(tuple, tables)), old.byes) for tables, old in zip(plan, planned, strict=True)
    ]
    if planned[0].byes:
        return options[0]
    # Put the sittings with repeats last, since the night may end early. Without byes the sittings can come in
    # any order.
    met = meetings(history)
    return min(options, key=lambda option: sum(met[pair] for pair in meetings([option])))


def _needs_no_plan(sittings: int, players: int) -> bool:
    """Return whether a night is short enough, for its players, to avoid repeats without a plan."""
    return players >= _ROOMY_FIELD and sittings <= max(_SHORT_NIGHT, players // _PLAYERS_PER_SITTING)


def _by_season(
    players: Sequence[int], sizes: list[int], history: Sequence[Seating], past: Past, rng: Random
) -> Seating:
    byes = pick_byes(len(players) - sum(sizes), rng.sample(list(players), len(players)), history, past)
    tables = mix([player for player in players if player not in byes], sizes, history, past, rng)
    if history:
        [tables] = untangle([tables], history, rng)
    return Seating(tuple(map(tuple, tables)), byes)


def _orders(players: Sequence[int], history: Sequence[Seating], count: int, rng: Random) -> list[list[int]]:
    """Return the players in the design's order for each sitting ahead, with any left over at the end."""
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
    """Return who holds each place in the design. A newcomer takes a place that someone has left."""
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
    """Return the order without the players who have byes.

    Players from the end of the order fill the gaps, so that other tables stay whole.
    """
    seated, left_over = order[: len(order) - len(byes)], order[len(order) - len(byes) :]
    spares = [player for player in left_over if player not in byes]
    return [spares.pop() if player in byes else player for player in seated]
