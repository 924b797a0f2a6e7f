"""One bot against two of another, on the same cards from each seat."""

import uuid
from collections import Counter
from dataclasses import dataclass, field

from bots.calling.addresses import EVERYWHERE
from bots.calling.client import Endpoint, caller_for
from bots.runner.table import Chair, Table
from games.rules.cards import SEATS
from games.rules.clock import SeatClock
from games.rules.game import Game
from games.rules.record import Record, record_of
from games.rules.ruleset import Rules
from games.rules.scoring import worst_score

WAKE_SECONDS = 20


@dataclass(frozen=True)
class Duel:
    a: str | Endpoint
    b: str | Endpoint
    rules: Rules
    move_ms: int
    bank_ms: int
    keep_records: bool = False


@dataclass
class Triple:
    """Three matches on one seed, with A in each seat in turn."""

    rounds: int = 0
    a_points: int = 0
    b_points: float = 0
    """The mean of B's two seats."""
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By side and cause."""
    fault_details: dict[tuple[str, str], str] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)


def play_triple(duel: Duel, seed: str) -> Triple:
    triple = Triple()
    for a_seat in SEATS:
        table = _play_match(duel, seed, a_seat)
        points = [_counted_points(table.game, seat) for seat in SEATS]
        triple.rounds += len(table.game.rounds)
        triple.a_points += points[a_seat]
        triple.b_points += (sum(points) - points[a_seat]) / 2
        for fault in table.lapses:
            key = ("A" if fault.seat == a_seat else "B", fault.cause)
            triple.faults[key] += 1
            triple.fault_details[key] = fault.detail
        if duel.keep_records:
            # A URL may hold a secret, so a record names only the side.
            sides = [("A", duel.a) if seat == a_seat else ("B", duel.b) for seat in SEATS]
            names = [player if isinstance(player, str) else side for side, player in sides]
            triple.records.append(record_of(table.game, names, seed))
    return triple


def _play_match(duel: Duel, seed: str, a_seat: int) -> Table:
    chairs = [
        Chair(duel.a if seat == a_seat else duel.b, SeatClock(duel.move_ms, duel.bank_ms)) for seat in SEATS
    ]
    # The author runs this on their own machine, so any address may be called.
    table = Table(
        Game.from_seed(duel.rules, seed), seed, str(uuid.uuid4()), chairs, lambda: caller_for(EVERYWHERE)
    )
    table.wake(dict.fromkeys(SEATS, WAKE_SECONDS))
    while table.game.decision:
        table.play()
    return table


def _counted_points(game: Game, seat: int) -> int:
    """As in the arena, a round in which the stand-in moved counts as the worst that it could have been."""
    return sum(
        worst_score(game.rules, result.targets[seat], result.trump)
        if any(move.stand_in and move.seat == seat for move in state.moves)
        else result.scores[seat]
        for state, result in zip(game.rounds, game.scorecard.results, strict=True)
    )
