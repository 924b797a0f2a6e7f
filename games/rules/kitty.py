"""The four spare cards, and the naming of trumps that goes with them."""

from games.rules.calls import name_trump
from games.rules.cards import RANK, SEATS, Card, in_order
from games.rules.decisions import Decision, Phase
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard
from games.rules.state import RoundState

SECOND_PLACE_CARDS = 2


def use_kitty(state: RoundState, scorecard: Scorecard) -> Phase:
    takers = scorecard.kitty_takers()
    if len(takers) > 1:
        yield from name_trump(state, scorecard)
        yield from _pass_round(state, scorecard.rules, *takers)
        return
    for step in scorecard.rules.kitty_order.split("-"):
        if step == "take":
            _take_dealt_kitty(state, scorecard.rules, takers[0])
        elif step == "discard":
            yield from _discard(state, takers[0], scorecard.rules.kitty_size)
        elif state.trump is None:
            yield from name_trump(state, scorecard)


def _pass_round(state: RoundState, rules: Rules, first: int, second: int, third: int) -> Phase:
    _take_dealt_kitty(state, rules, first)
    yield from _discard(state, first, rules.kitty_size)
    state.kitty = [state.kitty[position] for position in state.deal.kitty_shuffle]
    for seat, count in ((second, SECOND_PLACE_CARDS), (third, rules.kitty_size)):
        yield from _discard(state, seat, count)
        _draw(state, seat, count)


def _take_dealt_kitty(state: RoundState, rules: Rules, taker: int) -> None:
    _draw(state, taker, rules.kitty_size)
    kitty = state.drawn[taker]
    if rules.kitty == "chooser":
        state.shown = [kitty for _ in SEATS]
    elif rules.exchange == "highest":
        # Show higher kitty cards to the giver, who might otherwise think that the taker held them back.
        for exchange in state.exchanges:
            if exchange.receiver == taker:
                state.shown[exchange.giver] = [card for card in kitty if _beats_any(card, exchange.returned)]


def _beats_any(card: Card, others: list[Card]) -> bool:
    return any(other[1] == card[1] and RANK[other] < RANK[card] for other in others)


def _draw(state: RoundState, seat: int, count: int) -> None:
    state.drawn[seat], state.kitty = in_order(state.kitty[:count]), state.kitty[count:]
    state.put_in_hand(seat, state.drawn[seat])


def _discard(state: RoundState, seat: int, count: int) -> Phase:
    state.discards[seat] = yield Decision(seat, "discard", state.hands[seat][:], count, count)
    state.take_from_hand(seat, state.discards[seat])
    state.kitty = state.kitty + state.discards[seat]
