"""This module turns a finished match into steps, one for each move.

The referee replays the match, so the browser needs no rules.
"""

from typing import Any

from games.rules.observation import observe
from games.rules.record import Record
from games.rules.replay import ReplayPosition, positions

_PRIVATE_FIELDS = ("hand", "decision", "discards", "drawn", "shown", "exchanges", "kitty_taker")


def steps_of(record: Record, number: int) -> list[dict[str, Any]]:
    """Return the state of the table just after one round's deal, and then after each of its moves."""
    steps: list[dict[str, Any]] = []
    for position in positions(record):
        if position.round.number == number:
            made = position.round.moves
            steps.append(_step(position, made[-1].document() if made else None))
            if position.move is None:
                # The referee may have handed someone the kitty before the first move.
                steps[0] |= {"hands": position.round.deal.hands, "kitty": position.round.deal.kitty}
                break
    return steps


def _step(position: ReplayPosition, move: dict[str, Any] | None) -> dict[str, Any]:
    state = position.round
    view = {
        "seat": None,
        "round": state.number,
        "hand_size": position.game.rules.hand_size,
        "dealer": state.dealer,
        "trump": state.trump,
        "targets": state.targets[:],
        "bids": state.bids[:],
        "meez": state.meez[:],
        "totals": position.game.scorecard.totals,
        "tricks_won": state.tricks_won[:],
        "tricks": state.tricks[-1:],
        "trick": {"leader": state.leader, "cards": state.trick[:]},
        "to_move": position.move.seat if position.move else None,
        "exchanges": [
            {"from": e.giver, "to": e.receiver, "count": e.count, "given": e.given, "returned": e.returned}
            for e in state.exchanges
        ],
    }
    return {
        "move": move,
        "view": view,
        "hands": [hand[:] for hand in state.hands],
        "kitty": state.kitty[:],
        "asked": _what_the_mover_knew(position),
    }


def _what_the_mover_knew(position: ReplayPosition) -> dict[str, Any] | None:
    """Return the fields that turn a step's view into what the next player to move saw."""
    if position.move is None:
        return None
    seen = observe(position.game, position.move.seat)
    return {"seat": position.move.seat} | {name: seen[name] for name in _PRIVATE_FIELDS}
