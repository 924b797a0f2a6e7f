"""Building a record, which is the whole of a finished match as JSON."""

from collections.abc import Sequence
from typing import Any

from games.rules.game import Game
from games.rules.ruleset import Rules
from games.rules.state import RoundState

FORMAT = 1

Record = dict[str, Any]


def round_document(state: RoundState) -> dict[str, Any]:
    """Return a round as a record holds it. An unfinished round has no tricks or scores."""
    return {
        "dealer": state.dealer,
        "hands": state.deal.hands,
        "kitty": state.deal.kitty,
        "moves": [move.document() for move in state.moves],
        "trump": state.trump,
        "targets": state.targets,
        "tricks_won": state.result and state.result.tricks_won,
        "scores": state.result and state.result.scores,
    }


def build_record(
    rules: Rules,
    players: Sequence[str | None],
    seed: str | None,
    rounds: list[dict[str, Any]],
    totals: Sequence[int],
    winners: Sequence[int],
) -> Record:
    return {
        "format": FORMAT,
        "rules": rules.document,
        "players": list(players),
        "seed": seed,
        "rounds": rounds,
        "totals": list(totals),
        "winners": list(winners),
    }


def record_of(game: Game, players: Sequence[str], seed: str) -> Record:
    """Return the record of a game that was played from its start in memory."""
    rounds = [round_document(state) for state in game.rounds]
    return build_record(game.rules, players, seed, rounds, game.scorecard.totals, game.scorecard.winners())
