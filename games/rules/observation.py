"""All that one seat may know. This is the only way that cards leave an unfinished match."""

from typing import Any

from games.rules.cards import Card, in_order
from games.rules.game import Game
from games.rules.ruleset import Rules
from games.rules.state import Exchange

PROTOCOL = 1

Observation = dict[str, Any]
"""JSON, described in docs/api.md. Its lists may be shared with the game, so treat it as read-only."""

_EMPTY: Observation = {
    "protocol": PROTOCOL,
    "match": "",
    "version": 0,
    "status": "waiting",
    "seat": None,
    "rules": None,
    "hand_size": None,
    "round": 0,
    "dealer": None,
    "targets": None,
    "totals": [0, 0, 0],
    "tricks_won": [0, 0, 0],
    "history": [],
    "hand": [],
    "trump": None,
    "kitty_taker": None,
    **{name: [] for name in ("discards", "drawn", "shown", "exchanges", "tricks")},
    **dict.fromkeys(("bids", "meez", "contracts_left", "trick", "last_trick", "to_move", "decision")),
    **dict.fromkeys(("deadline", "time_left_ms", "bank_ms", "last_time_ms", "last_fault")),
}


def observe(game: Game, seat: int | None, match: str = "") -> Observation:
    """Return what `seat` may know, or a spectator if it is None. The caller fills in the clock fields."""
    state, decision = game.round, game.decision
    if decision and decision.type == "play":
        if seat not in state.cached_views:
            state.cached_views[seat] = _round_fields(game, seat)
        seen = state.cached_views[seat].copy()
    else:
        seen = _round_fields(game, seat)
    seen["match"] = match
    seen["version"] = game.version
    seen["tricks_won"] = state.tricks_won[:]
    seen["tricks"] = state.tricks[:]
    seen["trick"] = {"leader": state.leader, "cards": state.trick[:]}
    seen["last_trick"] = state.tricks[-1] if state.tricks else game.earlier_last_trick
    if seat is not None:
        seen["hand"] = state.hands[seat][:]
        if state.trump is None and (dealt := game.rules.cards_before_trumps):
            seen["hand"] = in_order(state.deal.hands[seat][:dealt])
    if decision:
        seen["to_move"] = decision.seat
        if decision.seat == seat:
            seen["decision"] = decision.document()
    return seen


def _round_fields(game: Game, seat: int | None) -> Observation:
    """Return a partial observation, holding only the fields that stay the same while cards are played."""
    state = game.round
    return _EMPTY | {
        "status": "finished" if game.is_over else "playing",
        "seat": seat,
        "rules": game.rules.document,
        "hand_size": game.rules.hand_size,
        "round": state.number,
        "dealer": state.dealer,
        "targets": state.targets[:],
        "totals": game.scorecard.totals,
        "history": game.history,
        "trump": state.trump,
        "kitty_taker": state.kitty_taker,
        "discards": [] if seat is None else state.discards[seat],
        "drawn": [] if seat is None else state.drawn[seat],
        "shown": _shown_to_all(game) if seat is None else state.shown[seat],
        "exchanges": [_exchange_seen_by(seat, exchange) for exchange in state.exchanges],
        "bids": state.bids[:],
        "meez": state.meez[:],
        "contracts_left": state.contracts_left[:],
    }


def observe_undealt(rules: Rules, seat: int | None, match: str) -> Observation:
    """Return the observation of a match that has not been dealt yet."""
    return _EMPTY | {"match": match, "seat": seat, "rules": rules.document, "hand_size": rules.hand_size}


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
