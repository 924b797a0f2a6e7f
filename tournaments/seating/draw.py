"""Drawing the tables for one sitting of a night."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random

from tournaments.seating.balanced import balanced
from tournaments.seating.byes import pick_byes
from tournaments.seating.field import (
    MAX_PLAYERS,
    TABLE_SIZE,
    Seating,
    SeatingError,
    Spare,
    split,
    table_sizes,
)
from tournaments.seating.past import Past
from tournaments.seating.swiss import swiss


class Method(StrEnum):
    BALANCED = "balanced"
    SWISS = "swiss"
    RANDOM = "random"


def draw(
    ranked: Sequence[int],
    history: Sequence[Seating],
    *,
    method: Method,
    spare: Spare,
    sittings_left: int,
    rng: Random,
    final_table: bool = False,
    past: Past | None = None,
) -> Seating:
    """Return a seating of `ranked`, the players present, best first. `sittings_left` includes this one."""
    check_field_size(len(ranked))
    finalists = [tuple(ranked[:TABLE_SIZE])] if final_table else []
    players = list(ranked[TABLE_SIZE:] if final_table else ranked)
    sizes = table_sizes(len(players), spare)
    if not sizes:
        seating = Seating((), tuple(players))
    elif method is Method.BALANCED:
        seating = balanced(sorted(players), sizes, history, sittings_left, rng, past)
    elif method is Method.SWISS:
        seating = swiss(players, sizes, history, rng, past)
    else:
        seating = _at_random(players, sizes, history, rng, past)
    tables = (tuple(rng.sample(table, len(table))) for table in (*finalists, *seating.tables))
    return Seating(tuple(tables), seating.byes)


def check_field_size(count: int) -> None:
    if count < TABLE_SIZE:
        raise SeatingError(
            "too_few_players", f"A sitting needs three players and has {count}. Check more in."
        )
    if count > MAX_PLAYERS:
        raise SeatingError("too_many_players", f"A sitting seats at most {MAX_PLAYERS}. Split the event.")


def _at_random(
    players: list[int], sizes: list[int], history: Sequence[Seating], rng: Random, past: Past | None
) -> Seating:
    byes = pick_byes(len(players) - sum(sizes), rng.sample(players, len(players)), history, past)
    seated = [player for player in players if player not in byes]
    rng.shuffle(seated)
    return Seating(tuple(map(tuple, split(seated, sizes))), byes)
