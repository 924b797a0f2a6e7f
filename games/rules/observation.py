"""All that one seat may know. This is the only way that cards leave an unfinished match."""

from typing import Any

from games.rules.cards import Card, in_order
from games.rules.game import Game
from games.rules.ruleset import Rules
from games.rules.state import Exchange

PROTOCOL = 1
CARDS_SEEN_BEFORE_CONTRACT = 6

Observation = dict[str, Any]
"""JSON, described in docs/protocol.md. Its lists may be shared with the game, so treat it as read-only."""


def observe(game: Game, seat: int | None, match: str = "") -> Observation:
    """The view from `seat`, or a spectator's when it is None. Whoever keeps the clock fills in the times."""
    state, decision = game.round, game.decision
    hand: list[Card] = []
    if seat is not None:
        hand = state.hands[seat][:]
        if state.trump is None and game.rules.contracts:
            hand = in_order(state.deal.hands[seat][:CARDS_SEEN_BEFORE_CONTRACT])
    return {
        "protocol": PROTOCOL,
        "match": match,
        "version": game.version,
        "status": "playing" if decision else "finished",
        "seat": seat,
        "rules": game.rules.document,
        "round": state.number,
        "dealer": state.dealer,
        "targets": state.targets[:],
        "totals": game.scorecard.totals,
        "tricks_won": state.tricks_won[:],
        "history": game.history,
        "hand": hand,
        "trump": state.trump,
        "kitty_taker": state.kitty_taker,
        "discards": [] if seat is None else state.discards[seat],
        "drawn": [] if seat is None else state.drawn[seat],
        "shown": _shown_to_all(game) if seat is None else state.shown[seat],
        "exchanges": [_exchange_seen_by(seat, each) for each in state.exchanges] if state.exchanges else [],
        "bids": state.bids[:],
        "meez": state.meez[:],
        "contracts_left": state.contracts_left[:],
        "tricks": state.tricks[:],
        "trick": {"leader": state.leader, "cards": state.trick[:]},
        "last_trick": state.tricks[-1] if state.tricks else game.earlier_last_trick,
        "to_move": decision.seat if decision else None,
        "decision": decision.document() if decision and decision.seat == seat else None,
        "deadline": None,
        "time_left_ms": None,
        "bank_ms": None,
        "last_time_ms": None,
        "last_fault": None,
    }


def observe_undealt(rules: Rules, seat: int | None, match: str) -> Observation:
    """The same document for a match that has no cards yet."""
    blank = dict.fromkeys(observe(Game.from_seed(rules, "00"), None))
    empty_lists = ("history", "hand", "discards", "drawn", "shown", "exchanges", "tricks")
    return blank | {
        **{name: [] for name in empty_lists},
        "protocol": PROTOCOL,
        "match": match,
        "version": 0,
        "status": "waiting",
        "seat": seat,
        "rules": rules.document,
        "round": 0,
        "totals": [0, 0, 0],
        "tricks_won": [0, 0, 0],
    }


def _shown_to_all(game: Game) -> list[Card]:
    return game.round.shown[0] if game.rules.kitty == "chooser" else []


def _exchange_seen_by(seat: int | None, exchange: Exchange) -> dict[str, Any]:
    takes_part = seat == exchange.giver or seat == exchange.receiver
    face_down = seat == exchange.receiver and exchange.given and not exchange.delivered
    return {
        "from": exchange.giver,
        "to": exchange.receiver,
        "count": exchange.count,
        "given": exchange.given if takes_part and not face_down else None,
        "returned": exchange.returned if takes_part else None,
    }
